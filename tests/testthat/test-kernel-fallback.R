scale_by <- function(fallback) {
  each(
    "global float *out, global const float *x, int by",
    "out[i] = by * x[i];",
    fallback = fallback
  )
}

test_that("the host calls the fallback, and the result has the kernel's type and shape", {
  local_device("host")
  m <- matrix(1:4, 2)
  expect_identical(scale_by(\(by, x) as.vector(by * x))(x = m, by = 2), 2 * m)
  expect_identical(scale_by(\(out, ...) list(out = out + 1))(gpu_output(2, 4), 1:2, 1), c(5, 5))
  expect_identical(scale_by(\(.global) 1:.global)(x = 4:6, by = 1, .gpu = TRUE), c(1, 2, 3))
  y <- c(a = 0)
  scale_by(\(x) x)(gpu_inplace(y), 3, 1)
  expect_identical(y, c(a = 3))
})

test_that("the host checks arguments, and the fallback's result", {
  local_device("host")
  expect_refusal(scale_by(\(x) x)(x = 1, by = 2.5), "argument", "`by` has the value 2.5")
  expect_refusal(
    scale_by(\() 1:3)(x = 1:2, by = 1),
    "argument",
    "must give 2 values for `out`, not 3"
  )
  expect_error(scale_by(\() stop("the user's own"))(x = 1, by = 1), "the user's own")
  expect_refusal(scale_by("sum"), "argument", "`fallback`")
})

test_that("a device with no doubles sends only double kernels to the host, and says so once", {
  skip_without_device()
  run <- in_new_process(
    copier("double", fallback = \(x) -x),
    copier("float"),
    f = function(wide, narrow) {
      said <- 0
      results <- withCallingHandlers(
        as_host(list(wide(x = 1), wide(x = as_gpu(2)), narrow(x = 3))),
        anygpu_message = function(message) {
          said <<- said + 1
          invokeRestart("muffleMessage")
        }
      )
      c(unlist(results), said)
    }
  )
  expect_identical(run$value, if (gpu_device()$double) c(1, 2, 3, 0) else c(-1, -2, 3, 1))
})

test_that("a fallback stands in for what the host can't translate, structs too", {
  local_device("host")
  kernel <- each(
    "global Pair *x",
    "x[i].a = sub_group_reduce_add(1);",
    before = "typedef struct { int a, b; } Pair;",
    fallback = \(x) rev(x)
  )
  expect_identical(kernel(as.raw(1:16), .global = 2, .local = 1), as.raw(16:1))
})
