large <- 1e8 / shrink

kernels <- gpu_program("
  kernel void affine(global double *out, global const double *x, double a) {
    size_t i = get_global_id(0);
    out[i] = a * x[i] + 1;
  }
  kernel void axpy(global double *out, global const double *x, global const double *y, double a) {
    size_t i = get_global_id(0);
    out[i] = a * x[i] + y[i];
  }
  kernel void advance(global double *x) { x[get_global_id(0)] += 1; }")

cran_affine <- function(context) {
  OpenCL::oclSimpleKernel(context, "affine", output.mode = "double", "
    kernel void affine(global double *out, unsigned count, global const double *x, double a) {
      size_t i = get_global_id(0);
      if (i < count) out[i] = a * x[i] + 1;
    }")
}

# This comes first, so that the staging areas are made inside it.
case("Host memory of a transfer beyond its vector, 1e8 doubles", c(limit = 1), unit = "MB", \() {
  resident <- function(field) {
    line <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.numeric(gsub("\\D", "", line)) / 1024
  }
  if (!file.exists("/proc/self/clear_refs")) {
    return(c(anygpu = NA, limit = 128))
  }
  x <- runif(large)
  gpu_sync(as_gpu(numeric()))
  cat("5", file = "/proc/self/clear_refs")
  before <- resident("VmRSS")
  back <- as_host(as_gpu(x))
  vectors <- (1 + gpu_device()$unified_memory) * 8 * large / 2^20
  extra <- resident("VmHWM") - before - vectors
  stopifnot(identical(back, x))
  c(anygpu = extra, limit = 128)
})

case("Own kernel on 1e8 doubles, R vector to R vector", c("CRAN OpenCL" = 8, CuPy = 2.5), \() {
  x <- runif(large)
  is_right <- function(result) is_close(result, 2 * x + 1)
  c(
    anygpu = time_it(\() kernels$affine(x = x, a = 2), is_right),
    cran_opencl(function(context) {
      kernel <- cran_affine(context)
      work <- \() as.double(OpenCL::oclRun(kernel, large, OpenCL::as.clBuffer(x, context), 2))
      time_it(work, is_right, rounds = 3)
    }),
    python_peers("affine", large, peers = "CuPy")
  )
})

transfer_cases <- function(label, n, calls, target) {
  force(n)
  force(calls)
  targets <- c(CuPy = target, torch = target)
  case(sprintf("`as_gpu()`, %s doubles", label), targets, \() {
    x <- runif(n)
    ours <- time_it(\() gpu_sync(as_gpu(x)), \(result) identical(as_host(result), x), calls)
    c(anygpu = ours, python_peers("upload", n, calls))
  })
  case(sprintf("`as_host()`, %s doubles", label), targets, \() {
    x <- runif(n)
    on_device <- as_gpu(x)
    ours <- time_it(\() as_host(on_device), \(result) identical(result, x), calls)
    c(anygpu = ours, python_peers("download", n, calls))
  })
}
transfer_cases("1e8", large, calls = 1, target = 2.5)
transfer_cases("1e6", 1e6, calls = 100, target = 1)
transfer_cases("1e3", 1e3, calls = 5000, target = 1)

time_axpy <- function(n) {
  x <- runif(n)
  y <- runif(n)
  on_device <- as_gpu(list(x = x, y = y))
  work <- \() kernels$axpy(x = on_device$x, y = on_device$y, a = 2)
  time_it(work, \(result) is_close(result, 2 * x + y), calls = 100)
}

case("`axpy` on device arrays, 1e8 doubles", c("the card's copy of as many bytes" = 0.9), \() {
  # A copy moves two arrays and axpy three.
  copies <- c(native_peer("copy", large), python_peers("copy", large, calls = 100))
  c(anygpu = time_axpy(large), "the card's copy of as many bytes" = 1.5 * min(copies, na.rm = TRUE))
})

case("`axpy` on a prime length near 1e8", c("a round length" = 1 / 1.1), \() {
  prime <- large + 1
  while (any(prime %% 2:sqrt(prime) == 0)) prime <- prime + 1
  c(anygpu = time_axpy(prime), "a round length" = time_axpy(large))
})

case("1000 launches with `gpu_inplace()` on 256 MB", c("the same loop in C++" = 1 / 1.2), \() {
  n <- 2^25 %/% shrink
  x <- as_gpu(numeric(n))
  work <- function() {
    for (step in 1:1000) kernels$advance(gpu_inplace(x))
    x
  }
  ours <- time_it(work, \(result) all(as_host(result) == 1000), rounds = 3)
  c(anygpu = ours, "the same loop in C++" = native_peer("advance", n))
})

case("A call of a small kernel, 1000 doubles", c("CRAN OpenCL" = 1.5), \() {
  x <- runif(1000)
  is_right <- function(result) is_close(result, 2 * x + 1)
  on_device <- as_gpu(x)
  affine <- kernels$affine
  c(
    anygpu = time_it(\() affine(x = on_device, a = 2), is_right, calls = 5000),
    cran_opencl(function(context) {
      kernel <- cran_affine(context)
      buffer <- OpenCL::as.clBuffer(x, context)
      run <- OpenCL::oclRun
      work <- \() run(kernel, 1000, buffer, 2)
      time_it(work, \(result) is_right(as.double(result)), calls = 5000, finish = \() buffer[1])
    })
  )
})
