# Eigenvalues and singular values.

# nolint start: object_name_linter.
eigen_method <- function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
  is_said <- !missing(symmetric)
  on_host <- function() {
    if (is_said) {
      return(base::eigen(unclassed(x), symmetric, only.values))
    }
    base::eigen(unclassed(x), only.values = only.values)
  }
  device_or(otherwise = on_host(), {
    check_operands(x)
    decline_unless(is.matrix(x), nrow(x) == ncol(x), !is.complex(x), is_flag(only.values))
    decline_unless(if (is_said) symmetric else is_symmetric(x))
    found <- .Call(C_eigen_array, x, !only.values)
    vectors <- if (!only.values) dressed(found$right, dim = dim(x))
    structure(list(values = found$values, vectors = vectors), class = if (!only.values) "eigen")
  })
}
# nolint end

# R's test allows for rounding, and reads the data.
is_symmetric <- function(x) isTRUE(all(x == t(x))) || isSymmetric(unname(as_host(x)))

svd_method <- function(x, nu = min(n, p), nv = min(n, p), ...) {
  n <- if (is.matrix(x)) nrow(x) else length(x)
  p <- if (is.matrix(x)) ncol(x) else 1
  device_or(otherwise = base::svd(unclassed(x), nu, nv, ...), {
    is_size <- \(count) is_plain_number(count) && is_count(count + 1)
    decline_unless(is_matrix_or_vector(x), is_size(nu), is_size(nv), ...length() == 0)
    found <- .Call(C_svd_array, x, nu, nv)
    c(
      list(d = found$values),
      if (nu > 0) list(u = dressed(found$left, dim = c(n, nu))),
      if (nv > 0) list(v = dressed(found$right, dim = c(p, nv)))
    )
  })
}

# For src/linalg/band.h, whose divide and conquer ends in matrices this small.
small_spectrum <- function(values, rows, is_symmetric) {
  x <- matrix(values, rows)
  if (!is_symmetric) {
    return(base::svd(x, nrow(x), ncol(x)))
  }
  # The method of eigen() can lose three digits, which every merge would keep. With its values
  # shifted above 0, a matrix's singular vectors are its eigenvectors.
  vectors <- base::svd(x + base::diag(base::norm(x), rows), 0)$v
  list(d = base::colSums(vectors * (x %*% vectors)), v = vectors)
}
