"""Times CuPy and torch as measure.R times anygpu: peers.py WORK N CALLS.

Prints a name and seconds for each peer that is installed. With no arguments, prints versions.
"""

import importlib
import statistics
import sys
import time
from typing import Any, Callable

ROUNDS = 7

AFFINE = """
extern "C" __global__ void affine(double *out, const double *x, double a, long long n) {
  long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
  if (i < n) out[i] = a * x[i] + 1;
}"""


class CuPy:
    module = "cupy"

    def __init__(self, cupy: Any) -> None:
        self.cupy = cupy
        self.upload = cupy.asarray
        self.download = cupy.asnumpy
        self.copy = cupy.copy
        self.finish = cupy.cuda.runtime.deviceSynchronize
        self.kernel = cupy.RawKernel(AFFINE, "affine")

    def affine(self, x: Any) -> Any:
        out = self.cupy.empty_like(x)
        self.kernel(((x.size + 255) // 256,), (256,), (out, x, 2.0, x.size))
        return out


class Torch:
    module = "torch"

    def __init__(self, torch: Any) -> None:
        self.upload = lambda x: torch.from_numpy(x).cuda()
        self.download = lambda x: x.cpu().numpy()
        self.copy = torch.clone
        self.finish = torch.cuda.synchronize
        self.affine = lambda x: 2 * x + 1


def time_it(work: Callable[[], Any], finish: Callable[[], None], calls: int) -> float:
    times = []
    for _ in range(ROUNDS + 1):
        result = None  # As in R, freeing the last round's result is not timed.
        finish()
        start = time.perf_counter()
        for _ in range(calls):
            result = work()
        finish()
        times.append((time.perf_counter() - start) / calls)
    del result
    return statistics.median(times[1:])


def measure(peer: Any, name: str, n: int, calls: int) -> float:
    numpy = importlib.import_module("numpy")
    x = numpy.random.default_rng(1).random(n)
    on_device = peer.upload(x)

    def upload() -> Any:
        result = peer.upload(x)
        peer.finish()
        return result

    work, expected = {
        "upload": (upload, x),
        "download": (lambda: peer.download(on_device), x),
        "copy": (lambda: peer.copy(on_device), x),
        "affine": (lambda: peer.download(peer.affine(peer.upload(x))), 2 * x + 1),
    }[name]
    result = work()
    assert numpy.allclose(result if isinstance(result, numpy.ndarray) else peer.download(result), expected)
    return time_it(work, peer.finish, calls)


def main() -> None:
    for label, kind in (("CuPy", CuPy), ("torch", Torch)):
        try:
            module = importlib.import_module(kind.module)
        except ImportError:
            continue
        if len(sys.argv) == 1:
            print(label, module.__version__)
        elif module.cuda.is_available():
            print(label, measure(kind(module), sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))


if __name__ == "__main__":
    main()
