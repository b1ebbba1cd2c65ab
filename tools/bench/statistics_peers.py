"""Times torch on the cases of cases-statistics.R.

Each line of the standard input is a name in WORK, the rows and columns of its matrix, and a number
of calls. Prints a name and seconds on each line.
"""

import importlib.util
import sys
from typing import Any, Callable, Dict

from peers import time_it

if importlib.util.find_spec("torch") is None:
    sys.exit()

import numpy
import torch

CENTRES = 100
TURNS = 10
NEIGHBOURS = 10


def kmeans(x: Any) -> Any:
    centres = x[:CENTRES].clone()
    before = None
    for _ in range(TURNS):
        cluster = torch.cdist(x, centres).argmin(1)
        if before is not None and torch.equal(cluster, before):
            break
        before = cluster
        sums = torch.zeros_like(centres).index_add_(0, cluster, x)
        centres = sums / torch.bincount(cluster, minlength=CENTRES)[:, None]
    total = (x - x.mean(0)).square().sum()
    return cluster.cpu(), float(total), float((x - centres[cluster]).square().sum())


def knn(x: Any) -> Any:
    # The nearest to each point is itself.
    return [torch.cdist(part, x).topk(NEIGHBOURS + 1, largest=False) for part in x.split(4096)]


# Each takes the matrix on the device and on the host. The points are its rows.
WORK: Dict[str, Callable[[Any, Any], Any]] = {
    "cor": lambda x, plain: torch.corrcoef(x.T),
    "cor_plain": lambda x, plain: torch.corrcoef(torch.from_numpy(plain).cuda().T).cpu().numpy(),
    "pdist2": lambda x, plain: torch.pdist(x),
    "pdist1": lambda x, plain: torch.pdist(x, 1),
    "cdist": lambda x, plain: torch.cdist(x, x),
    "kmeans": lambda x, plain: kmeans(x),
    "knn": lambda x, plain: knn(x),
}


def main() -> None:
    for name, rows, columns, calls in map(str.split, sys.stdin):
        plain = numpy.random.default_rng(1).normal(size=(int(rows), int(columns)))
        x = torch.from_numpy(plain).cuda()
        finish = torch.cuda.synchronize
        print(name, time_it(lambda: (WORK[name](x, plain), finish()), finish, int(calls)))


main()
