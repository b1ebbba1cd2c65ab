sizes <- c(1, 2, 31, 32, 33, 100)

test_that("chol() and its kin have small backward errors", {
  skip_without_device()
  withr::local_seed(1)
  for (type in precisions()) {
    for (n in c(sizes, 300)) {
      root <- matrix_with(epsilon_of(type)^seq(0, 0.3, length.out = n))
      scales <- 10^runif(n, -8, 8)
      found <- via_device(type, chol, crossprod(root) * outer(scales, scales))
      r <- found$result
      expect_rounding((crossprod(r) - found[[2]]) / outer(scales, scales), 1, type, 10)
      expect_true(all(r[lower.tri(r)] == 0))

      r <- chol(crossprod(root))
      for (transposes in c(FALSE, TRUE)) {
        # The other triangle is never read.
        found <- via_device(
          type, \(r, b) backsolve(r, b, transpose = transposes),
          replace(r, lower.tri(r), NaN), random_matrix(n, 35)
        )
        used <- if (transposes) t(r) else r
        expect_rounding(used %*% found$result - found[[3]], found$result, type, 10)
      }
    }
  }
})

test_that("solve() has small backward errors on ill-conditioned and badly scaled matrices", {
  skip_without_device()
  withr::local_seed(2)
  for (type in precisions()) {
    for (n in c(sizes, if (gpu_device()$double) 601)) {
      scale <- if (type == "double") 1e150 else 1e12
      a <- matrix_with(epsilon_of(type)^seq(0, 0.55, length.out = n)) * scale
      found <- via_device(type, solve, a, random_matrix(n, 3))
      x <- found$result
      expect_rounding(found[[2]] %*% x - found[[3]], scale * x, type, 20)
      found <- via_device(type, solve, a)
      expect_rounding(found[[2]] %*% found$result - diag(n), scale * found$result, type, 20)
    }
  }
})

test_that("the test for singularity is R's", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(3)
  twins <- whole_matrix(40, 40) + diag(40)
  twins[2, ] <- twins[1, ]
  twins[, 2] <- twins[, 1]
  inputs <- list(
    near = matrix_with(c(rep(1, 39), 1e-19)), twins = twins, zero = matrix(0, 3, 3), b = rnorm(40),
    fair = matrix_with(c(rep(1, 39), 1e-6)), graded = diag(10^-(0:39)), hole = diag(c(1, NA, 1))
  )
  expect_near_r(
    inputs,
    solve(twins), solve(twins, twins[, 3]), solve(zero), solve(graded), solve(graded, b),
    solve(graded, b, tol = 0), solve(fair, b, tol = 1e-5), solve(hole), chol(-fair), chol(zero),
    chol(hole), chol2inv(zero), backsolve(zero, 1:3), det(zero), det(hole), det(twins[1:3, 1:3])
  )
  expect_identical(outcome_of(solve(as_gpu(inputs$near), inputs$b))$error, outcome_of(
    solve(inputs$near, inputs$b)
  )$error)
  expect_true(is_gpu(solve(as_gpu(matrix_with(c(rep(1, 39), 1e-12))), inputs$b)))
  # In singles, rounding would hide that this is singular.
  expect_error(solve(as_gpu(matrix(1:9, 3), "float"), 1:3), "singular")
})

test_that("shapes, names, types and errors follow R", {
  skip_without_doubles()
  withr::local_seed(4)
  labels <- list(r = letters[1:4], c = LETTERS[1:4])
  inputs <- list(
    s = structure(crossprod(random_matrix(6, 4)), dimnames = labels, note = "kept"),
    g = random_matrix(4), i = matrix(c(2L, 1L, 1L, 3L), 2), l = diag(2) > 0,
    b = structure(random_matrix(4, 2), dimnames = list(NULL, c("x", "y"))),
    v = c(p = 1, q = 2, r = 3, s = 4), big = random_matrix(3) * 1e200, z = diag(2) + 1i
  )
  expect_near_r(
    inputs,
    chol(s), chol(i), chol2inv(s), chol2inv(s, 3), backsolve(s, b), backsolve(s, v, k = 2),
    backsolve(s, b, upper.tri = FALSE, transpose = TRUE), forwardsolve(g, v), forwardsolve(g, b, 3),
    backsolve(diag(4), v), forwardsolve(s, 1:4), solve(s), solve(s, b), solve(s, v), solve(g, b),
    solve(g, v), solve(i), solve(l), solve(diag(2, 4), v), solve(g, 1:4), solve(t(g), t(s)),
    solve(g, c(1, NA, 1, 1)), det(g), det(g[4:1, ]), det(g[c(2, 3, 1, 4), ]), det(i), det(big),
    determinant(big), determinant(s, FALSE), norm(b), norm(b, "i"), norm(b, "M"), norm(b, "2"),
    norm(big, "F"), norm(i, "e"), norm(g * 0, "F"), norm(g / 0), norm(b, "x"), chol(t(s))
  )
  expect_near_r(
    inputs,
    chol(b), chol(s, pivot = TRUE), chol(v[1] + v), chol2inv(s, 5), chol2inv(b), backsolve(s, v, 5),
    backsolve(s, 1:3), backsolve(v, v), solve(b), solve(g, 1:3), solve(z), solve(g, NULL), det(b),
    solve(g, b[, 0]), solve(g[0, 0]), det(g[0, 0]), det(z), norm(v), norm(l), solve(g, "a"),
    may_read = TRUE
  )
})

test_that("the generics leave plain arguments as they were", {
  expect_identical(backsolve(2, 3), base::backsolve(2, 3))
  passing_on <- \(f, a, b) f(a, b)
  for (f in mget(c("solve", "qr.solve"), as.environment("package:anygpu"))) {
    expect_equal(passing_on(f, diag(2, 2)), diag(0.5, 2))
  }
})

test_that("what rounding or overflow would hide is left to R", {
  skip_without_doubles()
  steep <- diag(130) + 1000 * (col(diag(130)) - row(diag(130)) == 1)
  expect_near_r(
    list(steep = steep, flat = matrix(c(5, -3, 3, -3, 9, 3, 3, 3, 5), 3)),
    solve(steep, rep(1, 130)), chol(flat), chol2inv(replace(flat, 4, NA))
  )
  expect_equal(norm(as_gpu(matrix(2^127, 2, 2), "float")), 2^128)
})

test_that("NA survives a solution in singles", {
  skip_without_device()
  a <- as_gpu(matrix(c(2, 1, 1, 3), 2), "float")
  for (x in list(solve(a, c(NA, 1)), backsolve(a, c(1, NA)))) {
    expect_true(identical(as_host(x), c(NA_real_, NA)))
  }
})

test_that("workspace counts against the limit, and is no more than the operands again", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(5)
  a <- as_gpu(crossprod(random_matrix(520)) + diag(520))
  bytes <- 8 * length(a)
  gc()
  held <- gpu_memory()[["in_use"]]
  # For the result and the workspace; and for slices, which are this large only at small sizes.
  for (f in list(chol, solve, qr, crossprod, chol2inv, \(a) svd(a, 0, 0), eigen)) {
    withr::with_options(list(anygpu.memory_limit = held + 2.9 * bytes), expect_no_error(f(a)))
  }
  withr::local_options(anygpu.memory_limit = held + bytes / 2)
  expect_error(det(a), class = "anygpu_error_memory")
})
