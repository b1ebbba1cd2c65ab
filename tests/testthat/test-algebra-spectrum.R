# Spectra that make divide and conquer settle few values, many, or all.
hard_spectra <- function(n) {
  list(
    spread = rnorm(n), graded = 10^-seq(0, 25, length.out = n), equal = rep(1, n),
    clustered = rep_len(1:3, n) + 1e-14 * rnorm(n), low_rank = c(3, numeric(n - 1))
  )
}

# Matrices that are condensed already.
hard_bands <- function(n) {
  beside <- abs(row(diag(n)) - col(diag(n))) == 1
  glued <- diag(abs(seq_len(n) %% 21 - 10), n) + beside * ifelse(row(beside) %% 21 == 0, 1e-9, 1)
  list(diag(2, n) - beside, glued, diag(n), diag(n:1, n), 0 * diag(n), beside + 0, 1 + 0 * diag(n))
}

sizes <- c(1, 2, 49, 131, if (gpu_device()$type == "gpu") 601)

test_that("eigen() has small backward errors and orthogonal vectors", {
  skip_without_device()
  withr::local_seed(1)
  for (type in precisions()) {
    for (n in sizes) {
      q <- qr.Q(qr(random_matrix(n)))
      dense <- lapply(hard_spectra(n), \(values) q %*% (values * t(q)))
      extreme <- if (type == "double") 1e300 else 1e30
      for (a in c(dense, hard_bands(n), list(dense$spread * extreme, dense$spread / extreme))) {
        found <- via_device(type, \(a) eigen(a, symmetric = TRUE), a)
        a <- found[[2]]
        a[upper.tri(a)] <- t(a)[upper.tri(a)]
        values <- eigen(a, TRUE, only.values = TRUE)$values
        vectors <- found$result$vectors
        expect_orthonormal(vectors, type)
        expect_rounding(a %*% vectors - t(found$result$values * t(vectors)), values, type, 50)
        expect_rounding(found$result$values - values, values, type, 50)
        expect_rounding(eigen(as_gpu(a, type), TRUE, TRUE)$values - values, values, type, 50)
      }
    }
  }
})

test_that("svd() has small backward errors and orthogonal vectors", {
  skip_without_device()
  withr::local_seed(2)
  for (type in precisions()) {
    for (n in sizes) {
      upper <- lapply(hard_bands(n), \(band) band * upper.tri(band, diag = TRUE))
      extreme <- if (type == "double") 1e300 else 1e30
      others <- list(random_matrix(n + 70, n) * extreme, random_matrix(n, n + 3) / extreme)
      for (a in c(lapply(hard_spectra(n), matrix_with), upper, others)) {
        found <- via_device(type, svd, a)
        a <- found[[2]]
        values <- svd(a, 0, 0)$d
        with(found$result, {
          expect_orthonormal(u, type)
          expect_orthonormal(v, type)
          expect_rounding(u %*% (d * t(v)) - a, values, type, 50)
          expect_rounding(d - values, values, type, 50)
        })
        expect_rounding(svd(as_gpu(a, type), 0, 0)$d - values, values, type, 50)
      }
      expect_equal(as_host(svd(as_gpu(a, type), 0)$v), found$result$v, tolerance = 1e-3)
      expect_equal(as_host(svd(as_gpu(a, type), nv = 0)$u), found$result$u, tolerance = 1e-3)
    }
  }
})

test_that("shapes, types and errors follow R", {
  skip_without_doubles()
  withr::local_seed(3)
  s <- crossprod(random_matrix(7, 5))
  inputs <- list(
    s = structure(s, dimnames = list(letters[1:5], NULL)), g = random_matrix(5), v = rnorm(4),
    nearly = s + 1e-15 * random_matrix(5), x = random_matrix(7, 4), i = matrix(c(2L, 1L, 1L, 3L), 2)
  )
  expect_near_r(
    inputs,
    eigen(s, only.values = TRUE), eigen(g, TRUE, TRUE), eigen(nearly)$values, eigen(i)$values,
    class(eigen(s)), abs(eigen(s)$vectors), eigen(g), eigen(s / 0), lapply(svd(x), abs),
    lapply(svd(t(x), 1, 2), abs), lapply(svd(x, 0), abs), lapply(svd(x, nv = 0), abs), svd(x, 0, 0),
    lapply(svd(v), abs), crossprod(svd(x, 7)$u), crossprod(svd(v, 4)$u),
    crossprod(svd(t(x), 0, 6)$v), svd(x / 0), svd(i)$d
  )
  expect_near_r(
    inputs,
    eigen(x), eigen(s[0, 0]), eigen(s, FALSE)$values, svd(x[0, ]), svd(x + 1i)$d, svd(x, 9)$d,
    dim(svd(`dim<-`(x, c(7, 2, 2)))$u), log(svd(i * c(1, 0, 0, 1e-200), 0, 0)$d),
    may_read = TRUE
  )
})
