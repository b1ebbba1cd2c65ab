skip_on_cran()
skip_on_os("windows")

# Compiles files of clients/ with no flags but the include path, and gives a way to call them.
compile_client <- function(name, files) {
  folder <- tempfile()
  dir.create(folder)
  file.copy(test_path("clients", files), folder)
  file.copy(dir(system.file("include", package = "anygpu"), "[.]h", full.names = TRUE), folder)
  writeLines(file.path(folder, "Makevars"), text = c(
    "CXX_STD = CXX14", "PKG_CPPFLAGS = -I. -Wall -Wextra -Wpedantic -Werror",
    "PKG_CFLAGS = -std=c99", "PKG_LIBS = -pthread -ldl"
  ))
  library <- paste0(name, .Platform$dynlib.ext)
  run_r(c("CMD", "SHLIB", "-o", library, files), folder)
  loaded <- dyn.load(file.path(folder, library))
  function(routine, ...) .Call(getNativeSymbolInfo(routine, loaded), ...)
}

client <- compile_client("client", c("plain.c", "wrapped.cpp"))
scale <- each("global float *out, global const float *x, float a", "out[i] = a * x[i];")

for (device in unique(c(gpu_device()$id, 0))) {
  where <- if (device == 0) "on the host" else "on a device"

  test_that(paste("C code launches a kernel and reads its output", where), {
    local_device(device)
    expect_identical(client("scale_in_c", scale, 1:3, 0.5), c(0.5, 1, 1.5))
    expect_identical(client("scale_in_c", scale, as_gpu(c(2, 4), "float"), 3), c(6, 12))
  })

  test_that(paste("every kind of argument and range reaches the kernel", where), {
    local_device(device)
    expect_identical(
      client("every_argument"),
      list(matrix(1000L + c(1L, 2L, 11L, 12L, 21L, 22L), 2), c(3, 7, 11) + 3124.5)
    )
  })

  test_that(paste("arrays of each type come back as they went", where), {
    local_device(device)
    expect_true(client("types_survive"))
  })

  test_that(paste("an update changes neither a copy nor what R can see", where), {
    local_device(device)
    expect_identical(client("values_stay", increment), list(rep(0L, 3), rep(1L, 3), rep(2L, 3)))
    x <- as_gpu(matrix(c(1L, 2L, 3L, 4L), 2))
    expect_identical(as_host(client("repeat_in_place", increment, x, 5)), matrix(6:9, 2))
    expect_identical(as_host(x), matrix(1:4, 2))
  })

  test_that(paste("misuse is an error", where), {
    local_device(device)
    patterns <- c(
      "holds no values", "array_new", "OpenCL type", "value after each name", "4 numbers as 3",
      "given as an input"
    )
    for (i in seq_along(patterns)) {
      expect_refusal(client("misuse", increment, i), "argument", patterns[i])
    }
    expect_refusal(client("misuse", sum, 6), "argument", "gpu_kernel")
  })
}

test_that("a loop of updates copies only what was shared", {
  skip_without_device()
  x <- as_gpu(integer(8))
  kinds <- gpu_profile(client("repeat_in_place", increment, x, 20))$kind
  expect_identical(kinds[!kinds %in% c("build", "load")], c("copy", rep("launch", 20)))
})

test_that("a loop of updates on the host allocates one vector", {
  skip_if_not(capabilities("profmem"))
  local_device("host")
  x <- integer(1e6)
  client("repeat_in_place", increment, x, 1)
  log <- withr::local_tempfile()
  utils::Rprofmem(log, threshold = 4e6)
  client("repeat_in_place", increment, x, 20)
  utils::Rprofmem(NULL)
  expect_length(grep("^[0-9]+ ?:", readLines(log)), 1)
})

test_that("a failure is R's own condition, and the caller cleans up first", {
  failure <- function(code) tryCatch(code, error = identity)
  before <- c(client("cleanup_count"), client("destroyed_count"))
  expect_identical(
    failure(client("scale_in_c", scale, "text", 1)), failure(scale(gpu_output(1), "text", 1))
  )
  expect_identical(failure(client("repeat_in_place", increment, 0.5, 1)), failure(increment(0.5)))
  expect_identical(c(client("cleanup_count"), client("destroyed_count")), before + 1L)
})

test_that("a jump that is no error also waits for destructors", {
  local_device("host")
  noisy <- each("global int *x", "x[i] += 1;", fallback = function(x) message("leaving"))
  before <- client("destroyed_count")
  left <- tryCatch(client("repeat_in_place", noisy, 1L, 1), message = conditionMessage)
  expect_identical(left, "leaving\n")
  expect_identical(client("destroyed_count"), before + 1L)
})

test_that("a scalar is never rounded on its way to a kernel", {
  expect_error(client("pass_huge_scalar", each("long n", "")), "can't hold 9007199254740993")
})

test_that("the API protects what it makes", {
  local_device("host")
  expected <- client("values_stay", increment)
  routine <- getNativeSymbolInfo("values_stay", "client")
  withr::defer(gctorture(FALSE))
  gctorture(TRUE)
  tortured <- .Call(routine, increment)
  gctorture(FALSE)
  expect_identical(tortured, expected)
})

test_that("another library can read and write borrowed buffers", {
  skip_without_device()
  skip_on_os("mac")
  from <- as_gpu(c(9L, 8L))
  to <- as_gpu(c(a = 1L, b = 2L))
  expect_identical(sum(to), 3L)
  expect_identical(as_host(client("copy_by_borrowing", from, to)), c(a = 9L, b = 2L))
  expect_identical(as_host(to), c(a = 1L, b = 2L))
  expect_refusal(client("borrow_as_int", as_gpu(1, "float")), "argument", "`float` as `int`")
})

test_that("a transfer on other queues waits for a borrower's work", {
  skip_without_device()
  skip_on_os("mac")
  withr::local_options(anygpu.threads = 2)
  expect_identical(unique(client("fill_late", 2^21)), 7L)
})

test_that("the host has nothing to borrow", {
  local_device("host")
  expect_refusal(client("borrow_as_int", 1L), "device", "on the host")
})

test_that("code compiled for a later anygpu gets a clear error", {
  expect_identical(client("api_version"), 1L)
  future <- compile_client("future", "future.cpp")
  destroyed <- integer(1)
  expect_refusal(future("connect_from_future", destroyed), "unsupported", "1000.*has version 1\\.")
  expect_identical(destroyed, 1L)
})
