test_that("tabulate() is R's, with few bins and many", {
  withr::local_seed(1)
  for (n in c(1, 3585, 20011)) {
    for (most in c(3L, 10007L)) {
      x <- sample(c(NA, -2:most, -.Machine$integer.max), n, TRUE)
      for (bins in c(1, 4096, 4097.5, 20000)) expect_same_result(\(x) tabulate(x, bins), x)
      expect_same_result(tabulate, x)
      expect_same_result(tabulate, c(NaN, pmax(x, -9) + 0.5), "float")
    }
  }
})

test_that("tabulate() leaves the rest to R", {
  expect_same_result(\(x) tabulate(x, 0), 1:3)
  expect_same_result(tabulate, factor(c("a", "c", "a")))
  expect_warning(counts <- tabulate(as_gpu(c(2, 2^40), "float")), "integer range")
  expect_identical(as_host(counts), 0:1)
  expect_error(tabulate(as_gpu(TRUE)), "must be numeric")
})

test_that("rowsum() is R's, for groups of any size and kind", {
  withr::local_seed(1)
  for (n in c(1, 32, 1025, 40009)) {
    codes <- sample(-3:36, n, TRUE, prob = 1.5^(1:40))
    groups <- list(codes, as_gpu(codes), codes > 35, paste0("g", codes), factor(codes, 40:-3))
    whole <- matrix(sample(c(NA, -999:999), 2 * n, TRUE), n, dimnames = list(NULL, c("a", "b")))
    for (group in groups) {
      for (is_usual in c(TRUE, FALSE)) {
        sums <- \(x) rowsum(x, if (is_gpu(x)) group else as_host(group), is_usual, !is_usual)
        expect_same_result(sums, whole)
        expect_same_result(sums, whole[, 1] / 4, "float")
        if (gpu_device()$double) expect_same_result(sums, runif(n), tolerance = 1e-13)
      }
    }
  }
})

test_that("one group's odd values spoil no other's sum", {
  group <- rep(1:5, each = 100)
  x <- replace(rep(1, 500), c(100, 150, 201, 202, 333), c(Inf, NA, Inf, -Inf, NaN))
  for (type in c("float", if (gpu_device()$double) "double")) {
    sums <- as.vector(as_host(rowsum(as_gpu(x, type), group)))
    expect_identical(sums, c(Inf, NA, NaN, NaN, 100))
    expect_identical(is.nan(sums), 1:5 %in% 3:4)
    expect_same_result(\(x) rowsum(x, group, na.rm = TRUE)[-3, ], x, type)
  }
})

test_that("an integer sum is NA if it overflows on the way, as in R", {
  most <- .Machine$integer.max
  for (x in list(c(most, 1L, -5L), c(most, -5L, 1L), c(-most, -1L, 5L), c(-most, 5L, -1L))) {
    expect_same_result(\(x) rowsum(x, rep(1L, 2050)), c(integer(1023), x, integer(1024)))
  }
})

test_that("rowsum() is compensated", {
  skip_without_device()
  x <- as_gpu(c(2^30, rep(1, 5000), -2^30), "float")
  expect_identical(as.vector(rowsum(x, rep(1L, 5002))), 5000)
})

test_that("rowsum()'s warnings and errors are R's", {
  x <- as_gpu(1:3)
  expect_warning(sums <- rowsum(x, c("a", NA, "a")), "missing values for 'group'")
  expect_identical(as.vector(sums), c(4L, 2L))
  expect_error(rowsum(x, 1:2), "incorrect length")
  expect_error(rowsum(x > 1L, 1:3), "must be numeric")
})
