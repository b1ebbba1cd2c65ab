"""Times the peers of cases-algebra.R, all in one process.

Each line of the standard input is a case: a label, a name in WORK, "device" or "plain", a number
of calls, and the shape of each matrix. Prints a label, a peer and seconds on each line.
"""

import importlib
import sys
from typing import Any, Callable, Dict

from peers import CuPy, Torch, time_it

# These libraries keep rows together where R keeps columns, so a product of R's is b @ a here.
WORK: Dict[str, Callable[..., Any]] = {
    "product": lambda library, a, b: b @ a,
    "crossprod": lambda library, a, b=None: (a if b is None else b) @ a.T,
    "chol": lambda library, a: library.linalg.cholesky(a),
    "solve": lambda library, a, b: library.linalg.solve(a, b.swapaxes(-1, -2)),
    "inverse": lambda library, a: library.linalg.inv(a),
    "qr": lambda library, a: library.geqrf(a)[0],
}


def main() -> None:
    cases = [line.split() for line in sys.stdin]
    for peer_name, kind in (("CuPy", CuPy), ("torch", Torch)):
        try:
            library = importlib.import_module(kind.module)
        except ImportError:
            continue
        numpy = importlib.import_module("numpy")
        peer = kind(library)
        for label, name, place, calls, *shapes in cases:
            if kind is CuPy and (name, place) != ("product", "plain"):
                continue
            random = numpy.random.default_rng(1)
            plain = [random.random([int(n) for n in shape.split("x")][::-1]) for shape in shapes]
            if name == "chol":
                plain[0] += len(plain[0]) * numpy.eye(len(plain[0]))
            given = [peer.upload(x) for x in plain]

            def work() -> None:
                if place == "plain":
                    peer.download(WORK[name](library, *map(peer.upload, plain)))
                else:
                    WORK[name](library, *given)
                    peer.finish()

            print(label, peer_name, time_it(work, peer.finish, int(calls)))


main()
