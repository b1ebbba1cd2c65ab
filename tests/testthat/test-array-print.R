body_of <- function(x) capture.output(print(x))[-1]

test_that("a small array prints as R prints it, under its type and place", {
  skip_without_device()
  small <- list(c(a = 1.5, b = NA), matrix(1:6, 2), array(1:8, c(2, 2, 2)), 1i, raw(2), integer())
  for (x in c(small, list(matrix(0, 2, 0), array(1:2, 2, list(k = c("a", "b")))))) {
    expect_identical(body_of(as_gpu(x)), capture.output(print(x)))
  }
  expect_output(print(as_gpu(diag(2), "float")), "<gpu_array> float [2 x 2] on ", fixed = TRUE)
})

test_that("a large array fetches only its corner", {
  skip_without_device()
  m <- matrix(1:1e6, 1000, dimnames = list(paste0("r", 1:1000), NULL))
  x <- as_gpu(m)
  expect_identical(counting(shown <- body_of(x))$bytes_down, 4 * 60)
  expect_identical(shown[1:11], capture.output(print(m[1:10, 1:6])))
  expect_identical(shown[12], "Showing [10 x 6]. as_host() gives it all.")
  x <- as_gpu(as.double(1:1e6))
  expect_identical(counting(body_of(x))$bytes_down, 8 * 100)
})

test_that("integers that R can't hold don't stop it printing", {
  skip_without_device()
  x <- each("global ulong *x", "x[i] = ULONG_MAX;")(0, .gpu = TRUE)
  expect_match(body_of(x), "18446744073709551615")
})

test_that("a plain vector that bears the class prints as plain", {
  expect_output(print(structure(1:2, class = c("gpu_array", "integer"))), "^\\[1\\] 1 2$")
})
