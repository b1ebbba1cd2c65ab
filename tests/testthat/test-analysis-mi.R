mi_by_entropies <- function(x, bins, order) {
  top <- bins - order + 1
  knots <- c(rep(0, order - 1), 0:top, rep(top, order - 1))
  weights <- lapply(seq_len(ncol(x)), function(j) {
    splines::splineDesign(knots, (x[, j] - min(x[, j])) / diff(range(x[, j])) * top, order)
  })
  entropy <- \(p) -sum(p[p > 0] * log2(p[p > 0]))
  sapply(weights, \(a) {
    sapply(weights, \(b) {
      entropy(colMeans(a)) + entropy(colMeans(b)) - entropy(crossprod(a, b) / nrow(x))
    })
  })
}

test_that("mutual information is that of R's own B-splines", {
  withr::local_seed(1)
  x <- random_matrix(75, 4)
  x[, 2] <- x[, 1]^2 + x[, 2] / 4
  x[1, 3] <- 40
  for (shape in list(c(10, 3), c(5, 2), c(4, 4), c(6, 1))) {
    want <- mi_by_entropies(x, shape[1], shape[2])
    expect_equal(gpu_mi(x, shape[1], shape[2])$mi, want, tolerance = 1e-12)
  }
  expect_equal(gpu_mi(as_gpu(x + 1e9))$mi, mi_by_entropies(x + 1e9, 10, 3), tolerance = 1e-12)
  expect_equal(gpu_mi(as_gpu(x, "float")), gpu_mi(x), tolerance = 1e-4)
})

test_that("order 1 gives the G test, with no empty bins and each edge in the bin above", {
  withr::local_seed(1)
  x <- data.frame(a = sample(0:5, 300, TRUE), b = sample(c(0, 1, 5), 300, TRUE))
  seen <- table(pmin(x$a, 4), x$b)
  g <- 2 * sum(seen * log(seen / chisq.test(seen)$expected))
  found <- gpu_mi(x, 5, 1)
  expect_identical(found, as_host(found))
  expect_equal(found$statistic["a", "b"], g)
  expect_equal(c(found$p.value), pchisq(g, 8, lower.tail = FALSE) * c(NA, 1, 1, NA))
})

test_that("p-values of independent columns are uniform, and others are small", {
  withr::local_seed(1)
  x <- matrix(runif(500 * 60), 500)
  for (order in 2:3) {
    p <- gpu_mi(x, 6, order)$p.value
    expect_identical(p, t(p))
    levels <- c(0.05, 0.25, 0.5, 0.75)
    expect_lt(max(abs(ecdf(p[upper.tri(p)])(levels) - levels) / sqrt(levels)), 0.07)
  }
  expect_lt(gpu_mi(cbind(x[, 1], abs(x[, 1] - 0.5) + x[, 2] / 2))$p.value[1, 2], 1e-10)
})

test_that("a column with no finite range gives NA, and spoils no other", {
  withr::local_seed(1)
  x <- cbind(random_matrix(75, 6), 0.1)
  x[9, 3:6] <- c(NA, NaN, Inf, -Inf)
  for (order in c(1, 3)) {
    expect_no_warning(found <- gpu_mi(x, 6, order))
    expect_equal(found$mi[1:2, 1:2], mi_by_entropies(x[, 1:2], 6, order))
    for (part in found) expect_true(identical(unique(c(part[3:7, ])), NA_real_))
  }
})

test_that("more pairs take no more launches, and blocks give the same information", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(1)
  x <- random_matrix(200, 24)
  few <- counting(gpu_mi(x[, 1:6]))
  many <- counting(whole <- gpu_mi(x))
  expect_lt(many$launches, 1.2 * few$launches)
  expect_lt(many$bytes_down, 8 * length(x) / 2)
  local_spare_memory(2e6)
  expect_gt(counting(in_blocks <- gpu_mi(x))$launches, 2 * many$launches)
  expect_equal(in_blocks, whole, tolerance = 1e-10)
})

test_that("gpu_mi() refuses bad input", {
  expect_refusal(gpu_mi(iris), "argument", "`Species`")
  expect_refusal(gpu_mi(cars[1, ]), "argument", "at least 2 rows")
  for (bins in list(1, 2.5, NA, "5")) expect_refusal(gpu_mi(cars, bins), "argument", "`bins`")
  for (order in list(0, 5, NULL)) expect_refusal(gpu_mi(cars, 4, order), "argument", "`order`")
})
