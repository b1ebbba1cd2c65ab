test_that("a profile has each build, transfer and launch, in order", {
  skip_without_device()
  kernel <- each("global int *out, global const int *x", "out[i] += x[i] + 7001;")
  steps <- gpu_profile(result <- kernel(x = 1:10))
  expect_identical(result, 1:10 + 7001L)
  expect_identical(steps$kind, c("build", "fill", "upload", "launch", "download"))
  expect_identical(steps$name[4], "k")
  expect_identical(steps$bytes[-1], c(40, 40, 0, 40))
  expect_false(is.unsorted(steps$start))
  withr::local_pdf(NULL)
  expect_identical(plot(steps, main = "A title"), steps)
})

test_that("profiles nest, and an error ends one", {
  skip_without_device()
  outer <- gpu_profile({
    as_gpu(1)
    inner <- gpu_profile(as_gpu(1:3))
    expect_error(gpu_profile(stop("inside")), "inside")
  })
  expect_identical(list(outer$bytes, inner$bytes), list(c(8, 12), 12))
})

test_that("an empty profile plots", {
  steps <- gpu_profile(NULL)
  expect_identical(dim(steps), c(0L, 7L))
  withr::local_pdf(NULL)
  expect_silent(plot(steps))
})
