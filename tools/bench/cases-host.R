# The host's cores, with no driver, beside plain C++ and beside a CPU driver on the same cores.

host_kernels <- gpu_program(file = "tools/bench/host.cl")

# The output is updated in place, so that neither side pays for new memory.
time_in_place <- function(device, name, x, y, expected, ...) {
  with_gpu(device, {
    out <- as_gpu(numeric(length(expected)))
    x <- as_gpu(x)
    y <- as_gpu(y)
    here <- environment()
    launch <- as.call(c(host_kernels[[name]], alist(gpu_inplace(out), x, y), list(...)))
    time_it(\() eval(launch, here), \(result) is_close(out, expected), calls = 5)
  })
}

loop_case <- function(name, label, n, expected) {
  force(c(name, n, expected))
  case(label, c("a threaded C++ loop" = 0.8), \() {
    x <- runif(n)
    y <- runif(n)
    arguments <- c(name, sprintf("%.0f", n), gpu_device("host")$compute_units)
    c(
      anygpu = time_in_place("host", name, x, y, expected(x, y)),
      "a threaded C++ loop" = compiled_peer("loops", arguments)
    )
  })
}
loop_case("axpy", "Host: `axpy`, 1e8 doubles", 1e8 / shrink, \(x, y) 2 * x + y)
loop_case("chain", "Host: `y*x - log1p(exp(x))`, 1e7", 1e7 / shrink, \(x, y) y * x - log1p(exp(x)))

barrier_case <- function(name, label, global, expected) {
  force(c(name, global, expected))
  case(label, c(PoCL = 1 / 5), \() {
    x <- runif(prod(global))
    y <- runif(prod(global))
    time_on <- \(device) time_in_place(device, name, x, y, c(expected(x, y)), .global = global)
    devices <- gpu_devices()
    pocl <- devices$id[devices$platform == "Portable Computing Language"][1]
    c(anygpu = time_on("host"), PoCL = if (is.na(pocl)) NA else time_on(pocl))
  })
}
barrier_case("product", "Host: tiled matrix product, 512 × 512", c(512, 512), \(x, y) {
  matrix(x, 512) %*% matrix(y, 512)
})
barrier_case("reduce", "Host: tree reduction, 2^22 doubles", 2^22, \(x, y) colSums(matrix(x, 256)))
barrier_case("scan", "Host: scan in groups, 2^22 doubles", 2^22, \(x, y) {
  apply(matrix(x, 256), 2, cumsum)
})
