test_that("qr() has small backward errors, and an orthogonal Q", {
  skip_without_device()
  withr::local_seed(1)
  shapes <- list(c(1, 1), c(5, 1), c(1, 5), c(33, 33), c(40, 70), c(390, 65), c(300, 290))
  if (gpu_device()$double) shapes <- c(shapes, list(c(5003, 35)))
  for (type in precisions()) {
    for (shape in shapes) {
      decades <- if (type == "double") 200 else 25
      scales <- rep(10^runif(shape[2], -decades, decades), each = shape[1])
      a <- matrix_with(10^-seq(0, 20, length.out = min(shape)), shape[1], shape[2]) * scales
      found <- via_device(type, function(a) {
        parts <- qr(a, tol = 0)
        list(q = qr.Q(parts), r = qr.R(parts))
      }, a)
      with(found$result, {
        expect_orthonormal(q, type)
        error <- q %*% r - found[[2]]
        expect_rounding(error / scales, 1, type, 20)
      })
    }
  }
})

test_that("the rank and the aliased columns are R's", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(2)
  for (shape in list(c(50, 9), c(100, 70), c(20, 60), c(420, 300))) {
    for (share in c(0.02, 0.5)) {
      a <- random_matrix(shape[1], shape[2])
      for (j in which(runif(ncol(a)) < share)) a[, j] <- a[, sample.int(j, 1)] * (j %% 5) - a[, 1]
      got <- as_host(qr(as_gpu(a)))
      want <- qr(a)
      expect_identical(got[c("rank", "pivot")], want[c("rank", "pivot")])
      kept <- seq_len(want$rank)
      expect_equal(got$qr[, kept], want$qr[, kept])
      expect_equal(got$qraux[kept], want$qraux[kept])
      expect_equal(qr.X(got, ncol = ncol(a))[, ], a)
    }
  }
  ones <- qr(as_gpu(matrix(1, 60, 50)))
  expect_identical(ones$rank, 1L)
  expect_orthonormal(as_host(qr.Q(qr(as_gpu(matrix(1, 60, 50)), tol = 0))), "double")
})

test_that("singles have R's rank too", {
  skip_without_device()
  x <- cbind(1, rep(0:1, 50), rep(1:0, 50))
  expect_equal(as_host(qr.coef(qr(as_gpu(x, "float")), sin(1:100))), qr.coef(qr(x), sin(1:100)))
})

test_that("the functions of a decomposition follow R", {
  skip_without_doubles()
  withr::local_seed(3)
  x <- structure(random_matrix(7, 4), dimnames = list(letters[1:7], LETTERS[1:4]))
  inputs <- list(
    x = x, aliased = cbind(x[, 1:2], S = x[, 1] + x[, 2], x[, 3:4]), g = random_matrix(4),
    wide = random_matrix(3, 5), i = matrix(c(2L, 1L, 1L, 3L), 2), zero = matrix(0, 3, 2),
    v = structure(rnorm(7), names = letters[1:7]), y = cbind(p = rnorm(7), q = rnorm(7))
  )
  expect_near_r(
    inputs,
    qr(x), qr(wide), qr(g), qr(i), qr(v), qr(zero), qr(x, tol = 0.9)[c("rank", "pivot")],
    qr.Q(qr(x)), qr.Q(qr(x), TRUE), qr.Q(qr(aliased)), qr.Q(qr(wide)), qr.R(qr(x)), qr.R(qr(wide)),
    qr.R(qr(x), complete = TRUE), qr.R(qr(v)), qr.coef(qr(x), v), qr.coef(qr(x), y),
    qr.coef(qr(aliased), v), qr.coef(qr(aliased), y), qr.coef(qr(wide), 1:3), qr.coef(qr(v), v),
    qr.coef(qr(as_host(x)), v), qr.fitted(qr(aliased), v), qr.fitted(qr(x), y, 2),
    qr.resid(qr(aliased), y), qr.resid(qr(g), 1:4), qr.qy(qr(x), v), qr.qty(qr(aliased), y),
    qr.solve(g), qr.solve(x, y), qr.solve(qr(x), v), qr.solve(wide, 1:3), qr.solve(as_host(x), v),
    qr.solve(aliased, v), qr.solve(x), qr.coef(qr(x), 1:3), qr.resid(qr(zero), 1:3),
    qr.coef(qr(zero), 1:3), qr.fitted(qr(x), v, 5), qr.qy(qr(x), v / 0), qr(x / 0),
    qr.Q(qr(x), Dvec = 1:4), solve(qr(g), 1:4), qr.coef(qr(x), replace(v, 2, NA))
  )
  expect_near_r(inputs, qr(x, LAPACK = TRUE), qr(x[, 0]), qr.R(x), qr(g + 1i), may_read = TRUE)
})
