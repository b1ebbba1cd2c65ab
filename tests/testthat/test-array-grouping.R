test_that("tabulate() is R's, with few bins and many", {
  withr::local_seed(1)
  for (n in c(1, 3585, 20011)) {
    for (most in c(3L, 10007L)) {
      x <- sample(c(NA, -2:most, -.Machine$integer.max), n, TRUE)
      inputs <- list(x = x, y = c(NaN, pmax(x, -9) + 0.5))
      for (bins in c(1, 4096, 4097.5, 20000)) expect_like_r(inputs, tabulate(x, bins))
      expect_like_r(inputs, tabulate(x), tabulate(y), type = "float")
    }
  }
})

test_that("tabulate() leaves the rest to R", {
  expect_like_r(
    list(x = 1:3, f = factor(c("a", "c", "a")), huge = c(2, 2^40)),
    tabulate(x, 0), tabulate(x, NA), tabulate(f), tabulate(huge), tabulate(x > 1L)
  )
})

test_that("rowsum() is R's, for groups of any size and kind", {
  withr::local_seed(1)
  for (n in c(1, 32, 1025, 40009)) {
    codes <- sample(-3:36, n, TRUE, prob = 1.5^(1:40))
    whole <- matrix(sample(c(NA, -999:999), 2 * n, TRUE), n, dimnames = list(NULL, c("a", "b")))
    inputs <- list(whole = whole, quarters = whole[, 1] / 4, x = runif(n), on_device = codes)
    expect_like_r(inputs, rowsum(x, on_device), rowsum(x, x > 0.5), tolerance = 1e-13)
    for (group in list(codes, codes > 35, paste0("g", codes), factor(codes, 40:-3))) {
      expect_like_r(inputs, type = "float",
        rowsum(whole, group), rowsum(whole, group, FALSE, TRUE),
        rowsum(quarters, group, FALSE), rowsum(quarters, group, na.rm = TRUE)
      )
    }
  }
})

test_that("one group's odd values spoil no other's sum", {
  group <- rep(1:5, each = 100)
  x <- replace(rep(1, 500), c(100, 150, 201, 202, 333), c(Inf, NA, Inf, -Inf, NaN))
  for (type in c("float", "double")) {
    expect_like_r(list(x = x), rowsum(x, group), rowsum(x, group, na.rm = TRUE), type = type)
  }
})

test_that("an integer sum is NA if it overflows on the way, as in R", {
  most <- .Machine$integer.max
  for (x in list(c(most, 1L, -5L), c(most, -5L, 1L), c(-most, -1L, 5L), c(-most, 5L, -1L))) {
    expect_like_r(list(x = c(integer(1023), x, integer(1024))), rowsum(x, rep(1L, 2050)))
  }
})

test_that("rowsum() is compensated", {
  skip_without_device()
  x <- as_gpu(c(2^30, rep(1, 5000), -2^30), "float")
  expect_identical(as.vector(rowsum(x, rep(1L, 5002))), 5000)
})

test_that("rowsum()'s warnings and errors are R's", {
  expect_like_r(
    list(x = 1:3),
    rowsum(x, c("a", NA, "a")), rowsum(x, c(1L, NA, 1L)), rowsum(x, 1:2), rowsum(x > 1L, 1:3)
  )
})
