granger_by_lm <- function(x, lag) {
  tests <- array(NA_real_, c(ncol(x), ncol(x), 4))
  for (cause in seq_len(ncol(x))) {
    for (effect in seq_len(ncol(x))[-cause]) {
      own <- embed(x[, effect], lag + 1)
      data <- list(y = own[, 1], own = own[, -1], other = embed(x[, cause], lag + 1)[, -1])
      table <- anova(lm(y ~ own, data), lm(y ~ own + other, data))
      if (table$Df[2] > 0) tests[cause, effect, ] <- unlist(table[2, c(5, 3, 1, 6)])
    }
  }
  tests
}

# Each number is compared on its own, so that a large F hides no error in a small one.
expect_like_anova <- function(tests, x, lag, tolerance = 1e-9) {
  got <- unname(simplify2array(tests))
  want <- granger_by_lm(x, lag)
  expect_identical(is.na(got), is.na(want))
  expect_lt(max(abs(got - want) / pmax(want, 0.01), na.rm = TRUE), tolerance)
}

random_walks <- function(rows, columns) apply(random_matrix(rows, columns), 2, cumsum)

test_that("each ordered pair gets the F test of anova()", {
  withr::local_seed(1)
  x <- random_matrix(50, 4)
  for (lag in c(1, 3)) expect_like_anova(gpu_granger(x, lag), x, lag)
  expect_like_anova(gpu_granger(as_gpu(x[1:8, ]), 2), x[1:8, ], 2)
})

test_that("rows are causes and columns are effects", {
  withr::local_seed(1)
  rain <- rnorm(51)
  tests <- gpu_granger(data.frame(rain = rain[-1], river = rain[-51] + rnorm(50) / 3))
  expect_named(tests, c("statistic", "df1", "df2", "p.value"))
  expect_identical(tests, as_host(tests))
  expect_named(dimnames(tests$p.value), c("cause", "effect"))
  expect_lt(tests$p.value["rain", "river"], 1e-10)
  expect_gt(tests$p.value["river", "rain"], 0.01)
})

test_that("persistent series keep their digits, whatever their origin and unit", {
  withr::local_seed(1)
  x <- round(random_walks(200, 4) * 1024) / 1024
  x[, 3:4] <- apply(x[, 3:4], 2, cumsum)
  expect_like_anova(gpu_granger(x + 2^36, 3), x, 3)
  expect_like_anova(gpu_granger(x %*% diag(10^c(-200, 200, 0, 9)), 3), x, 3)
})

test_that("so do series that are nearly alike, or nearly exact predictors", {
  withr::local_seed(1)
  walk <- cumsum(rnorm(201))
  x <- cbind(walk[-1], walk[-1] + 1e-5 * rnorm(200), walk[-201] + 1e-5 * rnorm(200))
  expect_like_anova(gpu_granger(x, 1), x, 1, 1e-7)
})

test_that("singles keep most of theirs", {
  withr::local_seed(1)
  x <- as_gpu(random_walks(50, 4) + 1000, "float")
  expect_like_anova(gpu_granger(x, 1), as_host(x), 1, 1e-3)
})

test_that("aliased lags are dropped as lm() drops them", {
  withr::local_seed(1)
  noise <- rnorm(51)
  x <- cbind(noise[-1], 3 * noise[-1] + 1, c(noise[2:50], 9), rnorm(50))
  expect_like_anova(gpu_granger(x, 3), x, 3)

  x <- cbind(noise[-1], c(noise[1:49], 9), c(1:49, 0))
  tests <- gpu_granger(x, 3)
  expect_like_anova(tests, x, 3)
  expect_identical(tests$df1[, 2], c(1, NA, 1))
})

test_that("a series that can't be tested gives NA, and spoils no other", {
  withr::local_seed(1)
  x <- cbind(random_matrix(50, 4), 0.1, 1:50 / 7)
  x[9, 3:4] <- c(NA, Inf)
  expect_no_warning(tests <- gpu_granger(x, 3))
  expect_like_anova(lapply(tests, \(m) m[1:2, 1:2]), x[, 1:2], 3)
  expect_true(identical(unique(c(tests$p.value[3:5, ], tests$p.value[, 3:6])), NA_real_))
  expect_identical(dim(gpu_granger(x[, 0])$p.value), c(0L, 0L))
})

test_that("more pairs take no more launches, and blocks give the same tests", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(1)
  x <- random_walks(200, 24)
  few <- counting(gpu_granger(x[, 1:6], 3))
  many <- counting(whole <- gpu_granger(x, 3))
  expect_lt(many$launches, 1.2 * few$launches)
  expect_lt(many$bytes_down, 8 * length(x) / 2)
  local_spare_memory(1e6)
  expect_gt(counting(in_blocks <- gpu_granger(x, 3))$launches, 2 * many$launches)
  expect_equal(in_blocks, whole, tolerance = 1e-10)
})

test_that("gpu_granger() refuses bad input", {
  expect_refusal(gpu_granger(iris), "argument", "`Species`")
  expect_refusal(gpu_granger(matrix(0, 7, 2), 2), "argument", "at least 8 rows")
  for (lag in list(0, 1.5, NA, 1:2, "1")) {
    expect_refusal(gpu_granger(cars, lag), "argument", "`lag`")
  }
})
