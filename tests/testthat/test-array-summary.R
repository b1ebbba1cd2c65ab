test_that("summaries are R's, with and without missing values", {
  withr::local_seed(1)
  for (n in c(1, 2, 257, 10007)) {
    x <- rnorm(n, 5)
    i <- sample(-50:50, n, TRUE)
    for (values in list(x, c(x, NA), c(NaN, x), c(x, Inf), i, c(NA, i), c(i > 0, NA), rep(NA, n))) {
      for (skips in c(FALSE, TRUE)) {
        inputs <- list(x = values)
        expect_like_r(inputs, calls = calls_of(c("min", "max", "range", "any", "all"), x,
          na.rm = skips))
        expect_like_r(inputs,
          calls = calls_of(c("sum", "mean", "var", "sd"), x, na.rm = skips), tolerance = 1e-14,
          may_read = any(is.infinite(values))
        )
      }
      expect_like_r(inputs, anyNA(x), which.min(x), which.max(x), range(x, finite = TRUE))
    }
  }
})

test_that("sums are compensated, and products overflow only where the whole does", {
  inputs <- list(
    x = c(1e16, rep(1, 10001), -1e16), tenths = rep(0.1, 3001),
    big = rep(.Machine$integer.max, 999),
    swing = rep(c(1e300, 1e-300), each = 5, times = 300), zero = c(0, rep(1e300, 999))
  )
  expect_like_r(
    inputs, sum(x), mean(tenths), sd(tenths), sum(big), sum(big, 1L), max(big, x, 1:3), prod(zero),
    cumprod(zero), sum(big, -big), max(big, "a"), prod(big[1:2])
  )
  expect_like_r(inputs, prod(swing), var(x / 1e16 + 1e6), cumsum(tenths), tolerance = 1e-14)
})

test_that("complex products are R's", {
  withr::local_seed(1)
  z <- complex(modulus = runif(2503, 0.9, 1.1), argument = runif(2503, -pi, pi))
  inputs <- list(z = z, gap = replace(z, 2000, NA), swing = rep(c(1e300i, 1e-300), each = 5, 30))
  expect_like_r(
    inputs, prod(z), prod(gap), prod(gap, 2, na.rm = TRUE), prod(swing), prod(z * 0), cumprod(z),
    cumprod(gap),
    tolerance = 1e-14, mixes_missing = TRUE
  )
  expect_like_r(list(z = c(1i, Inf), none = NA_complex_), prod(z), mean(none, na.rm = TRUE))
})

test_that("running results are R's, and stay missing once they are", {
  withr::local_seed(1)
  for (n in c(1, 17, 2049, 10007)) {
    i <- sample(-9:9, n, TRUE)
    late <- \(x, value) replace(x, n %/% 2 + 1, value)
    for (values in list(i, late(i, NA), i > 0, i / 4, late(i / 4, NaN), late(i / 4, NA),
      late(i, -Inf))) {
      expect_like_r(list(x = values), cumsum(x), cummax(x), cummin(x))
    }
    expect_like_r(list(x = runif(n, 0.9, 1.1)), cumprod(x), tolerance = 1e-15)
  }
  most <- .Machine$integer.max
  expect_like_r(
    list(x = c(a = most, b = 1L, c = -5L), y = c(NA, most, most), m = matrix(1:6, 2)),
    cumsum(x), cumsum(y), cumsum(m), cumprod(m)
  )
})

test_that("sums of rows and columns are R's, for every shape", {
  withr::local_seed(1)
  names <- c("rowSums", "colSums", "rowMeans", "colMeans")
  for (sides in list(c(1, 1), c(1, 601), c(601, 1), c(3, 2003), c(2003, 3), c(257, 33))) {
    m <- matrix(sample(c(1:99, NA), prod(sides), TRUE) / 4, sides[1])
    expect_like_r(list(m = m), calls = calls_of(names, m), tolerance = 1e-15)
    expect_like_r(list(m = m), calls = calls_of(names, m, na.rm = TRUE), tolerance = 1e-15)
  }
  cube <- array(1:1001, c(7, 11, 13), list(a = letters[1:7], b = NULL, c = LETTERS[1:13]))
  expect_like_r(list(x = cube), calls = c(calls_of(names, x), calls_of(names, x, dims = 2)))
  expect_like_r(list(x = cube, v = 1:3), rowSums(x, dims = 3), colSums(v), colSums(x > 9))
})

test_that("which() is R's, with names and with nothing found", {
  inputs <- list(p = rep(c(a = TRUE, b = NA, c = FALSE), 99), x = 1:2003, m = diag(3))
  expect_like_r(inputs, which(p), which(p, useNames = FALSE), which(x > 9L), which(x < 0L),
    which(p & FALSE))
  expect_like_r(inputs, which(m > 0, arr.ind = TRUE), which(x), which.max(p), may_read = TRUE)
})

test_that("na.rm does not remove a NaN that the sum or product itself made", {
  x <- c(Inf, NA, -Inf, 0)
  expect_like_r(
    list(x = x, z = complex(real = x, imaginary = 1)),
    sum(x, na.rm = TRUE), prod(x, na.rm = TRUE), sum(x, 1, na.rm = TRUE), sum(z, na.rm = TRUE)
  )
})

test_that("a costly sum is right at any length of line, and warns once", {
  skip_without_doubles()
  for (rows in c(1, 17, 64, 4099)) {
    m <- matrix(c(seq_len(3 * rows - 1), -1), rows)
    expect_like_r(list(m = m), colSums(log(m)), sum(log(m), na.rm = TRUE), tolerance = 1e-14)
  }
})
