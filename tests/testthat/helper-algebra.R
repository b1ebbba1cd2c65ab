# Matrices for linear algebra, and measures of its errors.

# Of small whole numbers, so that a product is exact in any order and precision.
whole_matrix <- function(rows, columns) {
  matrix((seq_len(rows * columns)^2 %% 1031) %% 13 - 6, rows, columns)
}

random_matrix <- function(rows, columns = rows) matrix(rnorm(rows * columns), rows, columns)

# With these singular values.
matrix_with <- function(values, rows = length(values), columns = length(values)) {
  basis <- \(n) qr.Q(qr(random_matrix(n, length(values))))
  basis(rows) %*% (values * t(basis(columns)))
}

# Where every test must run, CLBlast must be there.
tries_clblast <- function() {
  is_absent <- any(grepl("CLBlast is not installed", gpu_sitrep()$found))
  nzchar(Sys.getenv("ANYGPU_TEST_ALL")) || (gpu_device()$type == "gpu" && !is_absent)
}

precisions <- function() c(if (gpu_device()$double) "double", "float")

epsilon_of <- function(type) if (type == "float") 2^-23 else 2^-52

# `f` of these on the device, in a list with their values as rounded there. Its first part that is a
# matrix must have been worked out there.
via_device <- function(type, f, ...) {
  given <- as_gpu(list(...), type)
  result <- do.call(f, given)
  parts <- Filter(is.matrix, if (is.list(result)) result else list(result))
  if (length(parts) > 0) expect_true(is_gpu(parts[[1]]))
  c(list(result = as_host(result)), as_host(given))
}

# The largest size in `error` is at most `times` the rounding of the largest in `size`.
expect_rounding <- function(error, size, type, times) {
  expect_lte(max(abs(error)), times * epsilon_of(type) * max(abs(size)))
}

# LAPACK's own vectors for a matrix of ones are off by a third of its side.
expect_orthonormal <- function(q, type) {
  expect_rounding(crossprod(q) - diag(ncol(q)), 1, type, 30 + nrow(q))
}

# expect_like_r(), for results whose small values have no digits of their own.
expect_near_r <- function(inputs, ..., calls = eval(substitute(alist(...))), may_read = FALSE) {
  frame <- parent.frame()
  for (call in calls) {
    given <- as_gpu(inputs[intersect(names(inputs), all.vars(call))])
    launches <- counting(got <- outcome_of(as_host(eval(call, given, frame))))$launches
    want <- outcome_of(eval(call, inputs, frame))
    expect_equal(got, want, tolerance = 1e-9, label = deparse1(call))
    needs_launch <- !may_read && gpu_device()$type != "host"
    expect(launches > 0 || !needs_launch, paste(deparse1(call), "launched nothing"))
  }
}
