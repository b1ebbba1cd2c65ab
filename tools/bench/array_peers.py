"""Times the peers of cases-arrays.R, all in one process: array_peers.py N CALLS.

Prints a case, a peer and seconds on each line. As in R, every call waits for its result.
"""

import importlib
import sys
from typing import Any, Callable, Dict

from peers import time_it

Cases = Dict[str, Callable[[], Any]]

QUARTILES = [0, 0.25, 0.5, 0.75, 1]


def chain(library: Any, x: Any, y: Any) -> Any:
    return library.exp(-(((x - y) / 1.5) ** 2) / 2) / (1.5 * 2.5066) + y * 3


def common_cases(library: Any, x: Any, y: Any, index: Any) -> Cases:
    n = len(x)
    side = int(n**0.5)
    # These libraries keep rows together where R keeps columns, so their shapes are R's reversed.
    shapes = {"tall": (10, n // 10), "wide": (n // 10, 10), "square": (side, side)}
    cases: Cases = {
        "sum": lambda: float(x.sum()),
        "cumsum": lambda: library.cumsum(x, 0),
        "mask": lambda: x[x > 0],
        "gather": lambda: x[index],
    }
    for name, shape in shapes.items():
        matrix = x[: shape[0] * shape[1]].reshape(shape)
        cases[f"rowSums {name}"] = lambda matrix=matrix: matrix.sum(0)
        cases[f"colSums {name}"] = lambda matrix=matrix: matrix.sum(1)
    return cases


def cupy_cases(cupy: Any, arrays: Any) -> Any:
    x, y, index = (cupy.asarray(array) for array in arrays)
    side = int(len(x) ** 0.5)
    square = x[: side * side].reshape(side, side)
    cases = common_cases(cupy, x, y, index)
    cases["copy"] = x.copy
    cases["sort"] = lambda: cupy.sort(x)
    cases["median"] = lambda: float(cupy.median(x))
    cases["quantile"] = lambda: cupy.quantile(x, cupy.asarray(QUARTILES)).get()
    cases["t"] = lambda: cupy.ascontiguousarray(square.T)
    return cases, cupy.cuda.runtime.deviceSynchronize


def torch_cases(torch: Any, arrays: Any) -> Any:
    x, y, index = (torch.from_numpy(array).cuda() for array in arrays)
    side = int(len(x) ** 0.5)
    square = x[: side * side].reshape(side, side)

    def small() -> Any:
        z = x[:1000]
        for _ in range(500):
            z = z * 0.999 + 0.001
        return z

    cases = common_cases(torch, x, y, index)
    cases["copy"] = x.clone
    cases["t"] = square.T.contiguous
    cases["chain"] = lambda: chain(torch, x, y)
    cases["likelihood"] = lambda: float((y * x - torch.log1p(torch.exp(x))).sum())
    cases["small"] = small
    cases["order"] = lambda: torch.argsort(x, stable=True)
    cases["median"] = lambda: float(x.median())
    # torch.quantile() sorts, and refuses more than 2^24 values.
    cases["quantile"] = lambda: x.sort().values[[int(p * (len(x) - 1)) for p in QUARTILES]].cpu()
    return cases, torch.cuda.synchronize


def jax_cases(jax: Any, arrays: Any) -> Any:
    jax.config.update("jax_enable_x64", True)
    x, y = (jax.numpy.asarray(array) for array in arrays[:2])
    fused = jax.jit(lambda x, y: chain(jax.numpy, x, y))
    return {"chain": lambda: fused(x, y).block_until_ready()}, lambda: None


def main() -> None:
    n, calls = int(sys.argv[1]), int(sys.argv[2])
    for label, module, make in (
        ("CuPy", "cupy", cupy_cases),
        ("torch", "torch", torch_cases),
        ("jax.jit", "jax", jax_cases),
    ):
        try:
            library = importlib.import_module(module)
        except ImportError:
            continue
        random = importlib.import_module("numpy").random.default_rng(1)
        arrays = random.normal(size=n), random.random(n), random.integers(n, size=n, dtype="int32")
        cases, finish = make(library, arrays)
        for name, work in cases.items():
            print(name, label, time_it(lambda: (work(), finish()), finish, calls))


main()
