each_layer <- function(f, a, b) {
  layer <- \(x, i) matrix(x[, , i], nrow(x))
  results <- lapply(seq_len(dim(a)[3]), \(i) f(layer(a, i), layer(b, i)))
  array(unlist(results), c(dim(results[[1]]), length(results)))
}

test_that("a batch gives each layer's product and solution, plain in and plain out", {
  withr::local_seed(1)
  for (shape in list(c(1, 1, 5), c(3, 2, 101), c(8, 8, 1), c(20, 35, 7), c(270, 1, 5))) {
    n <- shape[1]
    a <- array(rnorm(n * n * shape[3]), c(n, n, shape[3]))
    b <- array(rnorm(prod(shape)), shape)
    expect_equal(gpu_batch_product(a, b), each_layer(`%*%`, a, b))
    expect_equal(gpu_batch_solve(a, b), each_layer(solve, a, b))
    expect_equal(gpu_batch_solve(a), each_layer(\(a, b) solve(a), a, a))
    first <- \(x) array(x[, , 1], dim(x))
    expect_equal(gpu_batch_product(matrix(a[, , 1], n), b), each_layer(`%*%`, first(a), b))
    expect_equal(gpu_batch_solve(a, b[, , 1, drop = FALSE]), each_layer(solve, a, first(b)))
  }
})

test_that("a batch stays on the device in its own precision, and keeps NA", {
  skip_without_device()
  a <- array(c(0, 2, 1, 0), c(2, 2, 3))
  b <- array(c(1:5, NA), c(2, 1, 3))
  for (type in precisions()) {
    for (pair in list(c(gpu_batch_product, `%*%`), c(gpu_batch_solve, solve))) {
      x <- pair[[1]](as_gpu(a, type), b)
      expect_identical(.Call(C_locate_array, x), .Call(C_locate_array, as_gpu(a, type)))
      expect_true(identical(as_host(x), each_layer(pair[[2]], a, b)))
    }
  }
})

test_that("a batch keeps names, and takes complex and empty arrays", {
  a <- array(c(2, 1, 1, 3), c(2, 2, 2), list(c("r", "s"), c("x", "y"), c("first", "second")))
  b <- matrix(1:2, dimnames = list(NULL, "b"))
  expect_identical(dimnames(gpu_batch_product(a, b)), list(c("r", "s"), "b", c("first", "second")))
  expect_identical(dimnames(gpu_batch_solve(a)), dimnames(a)[c(2, 1, 3)])
  expect_equal(gpu_batch_solve(a * 1i, b)[, , 2], solve(a[, , 2] * 1i, b)[, 1])
  expect_identical(gpu_batch_product(array(0, c(2, 0, 3)), matrix(0, 0, 4)), array(0, c(2, 4, 3)))
  expect_identical(gpu_batch_solve(array(0, c(2, 2, 0))), array(0, c(2, 2, 0)))
})

test_that("a wrong shape or a singular layer is an error that names it", {
  a <- array(diag(2), c(2, 2, 4))
  expect_refusal(gpu_batch_product(1:4, a), "argument", "`a` must be a numeric matrix")
  expect_refusal(gpu_batch_product(a, diag(3)), "argument", "of 2 rows, not 3")
  expect_refusal(gpu_batch_product(a, a[, , 1:3]), "argument", "of 1 or 4 layers, not 3")
  expect_refusal(gpu_batch_solve(a[, 1, , drop = FALSE]), "argument", "square, not 2 by 1")
  expect_refusal(gpu_batch_solve(a, tol = NA), "argument", "`tol`")
  a[2, 2, 3] <- 1e-20
  expect_refusal(gpu_batch_solve(a), "argument", "In layer 3: system is computationally singular")
  expect_equal(gpu_batch_solve(a, tol = 0)[2, 2, 3], 1e20)
})
