routes <- function(type) {
  # A CPU driver takes seconds to build each of CLBlast's kernels.
  has_clblast <- tries_clblast() && (type == "double" || gpu_device()$type == "gpu")
  c("portable", if (type == "double") "tensor", if (has_clblast) "clblast")
}

test_that("each route is exact at every remainder of a tile, and in each orientation", {
  skip_without_device()
  for (type in precisions()) {
    for (route in routes(type)) {
      # A CPU builds the tensor kernel for each orientation, and it is only a stand-in there.
      is_brief <- route != "portable" && gpu_device()$type == "cpu"
      sides <- if (is_brief) c(13, 33) else c(3:34, 63:66, 127:130, 257)
      withr::local_seed(1)
      for (m in sides) {
        n <- sides[sample.int(length(sides), 1)]
        k <- if (is_brief) 67 else sides[sample.int(length(sides), 1)]
        a <- whole_matrix(m, k)
        b <- whole_matrix(k, n)
        x <- as_gpu(list(a = a, b = b, ta = t(a), tb = t(b)), type)
        got <- with_route(route, list(
          x$a %*% x$b, t(x$ta) %*% t(x$tb),
          if (is_brief) x$a %*% x$b else crossprod(x$ta, x$b),
          if (is_brief) x$a %*% x$b else tcrossprod(x$a, x$tb)
        ))
        expect_identical(as_host(got), rep(list(a %*% b), 4), label = toString(c(route, m, n, k)))
      }
    }
  }
})

test_that("a forced route launches its own kernel", {
  skip_without_device()
  skip_without_doubles()
  a <- as_gpu(whole_matrix(33, 33))
  kernels <- c(portable = "multiply_tiled", tensor = "multiply_tensor", clblast = "CLBlast")
  for (route in routes("double")) {
    expect_silent(steps <- gpu_profile(with_route(route, a %*% a)))
    expect_identical(intersect(steps$name, kernels), kernels[[route]])
  }
})

odd_shapes <- function() {
  c(
    list(c(1, 1, 1), c(1, 300, 1), c(300, 1, 300), c(2, 9, 399), c(399, 300, 1)),
    if (gpu_device()$double) list(c(1, 100003, 1), c(7, 20011, 5), c(20011, 7, 2), c(3, 9001, 1)),
    if (gpu_device()$type == "gpu") list(c(2049, 301, 1923), c(2048, 302, 2050), c(901, 515, 1041))
  )
}

test_that("long, thin and large shapes are exact", {
  skip_without_device()
  for (type in precisions()) {
    for (shape in odd_shapes()) {
      a <- whole_matrix(shape[1], shape[2])
      b <- whole_matrix(shape[2], shape[3])
      forms <- \(a, b, ta, tb) list(a %*% b, crossprod(ta, b), tcrossprod(a, tb), t(ta) %*% t(tb))
      for (route in if (gpu_device()$type == "gpu") routes(type) else "portable") {
        got <- with_route(route, via_device(type, forms, a, b, t(a), t(b)))$result
        expect_identical(got, rep(list(a %*% b), 4), label = toString(c(type, route, shape)))
      }
    }
  }
})

test_that("vectors, names, types and errors follow R", {
  skip_without_doubles()
  inputs <- list(
    a = structure(whole_matrix(3, 4), dimnames = list(r = letters[1:3], c = LETTERS[1:4])),
    b = structure(whole_matrix(4, 3), dimnames = list(NULL, c("x", "y", "z"))),
    s = whole_matrix(3, 3), row = whole_matrix(1, 3), column = whole_matrix(3, 1),
    i = matrix(c(1:8, NA), 3), l = matrix(c(TRUE, FALSE), 3, 2, TRUE), none = matrix(0, 3, 0),
    z = whole_matrix(3, 4) + 1i * t(whole_matrix(4, 3)),
    v = c(p = 1, q = 2, r = 3), w = 1:4, one = 2, flat = array(1:3, 3, list(letters[1:3]))
  )
  pairs <- expand.grid(x = names(inputs), y = names(inputs), stringsAsFactors = FALSE)
  calls <- lapply(c("%*%", "crossprod", "tcrossprod"), function(name) {
    c(
      Map(\(x, y) call(name, as.name(x), as.name(y)), pairs$x, pairs$y),
      if (name != "%*%") lapply(names(inputs), \(x) call(name, as.name(x)))
    )
  })
  expect_like_r(inputs, calls = unlist(calls), mixes_missing = TRUE)
  expect_like_r(
    inputs,
    a %*% diag(4), diag(3) %*% a, 2 %*% row, s %*% 1:3, t(z) %*% z, t(i) %*% i, (s + 1) %*% s * 2,
    tcrossprod(matrix(2) * one, w), s %*% NULL,
    s %*% "a", sqrt(s) %*% s, t(none) %*% none,
    mixes_missing = TRUE
  )
})

test_that("a transpose is not copied, and a cross product is exactly symmetric", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(1)
  a <- as_gpu(random_matrix(90, 70))
  b <- as_gpu(random_matrix(90, 40))
  gpu_sync(t(a) %*% b)
  expect_identical(counting(gpu_sync(t(a) %*% b))$launches, 1)
  z <- a[, 1:40] + 1i * b
  for (square in as_host(list(crossprod(a), t(a) %*% a, tcrossprod(a), crossprod(z)))) {
    expect_identical(square, t(square))
  }
  expect_identical(as_host(t(a) + 1), t(as_host(a)) + 1)
})

test_that("NA and Inf spread as in R, and no further", {
  skip_without_device()
  a <- replace(whole_matrix(37, 35), c(3, 80), c(NA, Inf))
  b <- replace(whole_matrix(35, 33), 35 * 33, NaN)
  for (type in precisions()) {
    for (route in routes(type)) {
      # The next result takes this one's buffer.
      gpu_sync(as_gpu(matrix(NaN, 37, 33), type))
      gc(full = FALSE)
      got <- with_route(route, via_device(type, `%*%`, a, b))$result
      # R leaves NA with NaN to the platform.
      expect_true(identical(replace(got, 37 * 32 + 3, 0), replace(a %*% b, 37 * 32 + 3, 0)))
    }
  }
})

test_that("singles are true singles", {
  skip_without_device()
  a <- as_gpu(matrix(1 + 2^-22, 40, 40), "float")
  expect_identical(as_host(a %*% diag(40)), as_host(a))
  expect_identical(.Call(C_locate_array, a %*% diag(40)), .Call(C_locate_array, a))
})

test_that("plain matrices and Matrix's keep their answers, whichever is loaded first", {
  skip_on_cran()
  skip_if_not_installed("Matrix")
  skip_if_not_installed("callr")
  answers <- function(packages) {
    for (package in packages) library(package, character.only = TRUE)
    m <- Matrix::Matrix(c(2, 1, 1, 3), 2)
    sparse <- as(m, "CsparseMatrix")
    plain <- diag(2:3)
    said <- capture.output(type = "message", values <- lapply(as.matrix, X = list(
      m %*% m, m %*% plain, crossprod(m, 1:2), crossprod(plain, sparse), tcrossprod(1:2), norm(m),
      norm(sparse), norm(plain), solve(m, 1:2), solve(plain, m), solve(plain, sparse), solve(plain),
      solve(plain, Matrix::Diagonal(2)), qr.R(qr(plain)), qr.coef(qr(sparse), 1:2), svd(m)$d,
      chol2inv(chol(m)), backsolve(plain, 1:2), backsolve(TRUE, 3), eigen(m)$values,
      do.call("%*%", list(y = plain + 1:4, x = 1:2))
    )))
    # Matrix has made the same generics, but ours still apply.
    x <- anygpu::as_gpu(plain, "float")
    stays <- !"anygpu" %in% packages || anygpu::is_gpu(qr.Q(qr(crossprod(x)))) == anygpu::is_gpu(x)
    list(values, said, stays)
  }
  want <- callr::r(answers, list("Matrix"))
  expect_identical(callr::r(answers, list(c("Matrix", "anygpu"))), want)
  expect_identical(callr::r(answers, list(c("anygpu", "Matrix"))), want)
})
