# Linear systems, the Cholesky factor, determinants and norms. A matrix that is singular, not
# positive definite or not finite is declined, and so gets R's own error or answer.

is_tolerance <- function(x) is_plain_number(x) && x >= 0 && x < Inf

# The first `rows` rows and `columns` columns of a matrix or vector.
corner <- function(x, rows, columns = NCOL(x)) {
  decline_unless(is_count(rows), rows <= NROW(x), is_count(columns), columns <= NCOL(x))
  if (rows == NROW(x) && columns == NCOL(x)) {
    return(x)
  }
  if (!is_gpu(x)) {
    return(as.matrix(x)[seq_len(rows), seq_len(columns), drop = FALSE])
  }
  sides <- c(rows, columns)
  dressed(take(x, walk_sides(x, sides, c(1, NROW(x)))), dim = sides)
}

is_matrix_or_vector <- function(x) length(dim(x)) %in% c(0, 2)

#' @export
chol.gpu_array <- function(x, pivot = FALSE, ...) {
  device_or(otherwise = chol(unclassed(x), pivot, ...), {
    decline_unless(is.matrix(x), isFALSE(pivot), ...length() == 0)
    dressed(.Call(C_cholesky_array, x), others = attributes(x))
  })
}

chol2inv_method <- function(x, size = NCOL(x), ...) {
  device_or(otherwise = base::chol2inv(unclassed(x), size, ...), {
    check_operands(x)
    decline_unless(is.matrix(x), is.numeric(x), ...length() == 0)
    inverse <- dressed(.Call(C_invert_cholesky, corner(x, size, size)), dim = c(size, size))
    decline_unless(all(is.finite(inverse)))
    inverse
  })
}

# nolint start: object_name_linter.
backsolve_method <- function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE, ...) {
  # R's default for `k` is taken after it has made `r` a matrix.
  if (missing(k)) k <- NCOL(r)
  on_host <- \() base::backsolve(unclassed(r), unclassed(x), k, upper.tri, transpose, ...)
  if (!is_gpu(r) && !is_gpu(x)) {
    return(on_host())
  }
  device_or(otherwise = on_host(), {
    check_operands(r, x)
    decline_unless(is.matrix(r), is_matrix_or_vector(x), ...length() == 0)
    decline_unless(is_flag(upper.tri), is_flag(transpose))
    values <- .Call(C_solve_triangle, corner(r, k, k), corner(x, k), upper.tri, transpose)
    dressed(values, dim = if (is.matrix(x)) c(k, ncol(x)))
  })
}

forwardsolve_method <- function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  backsolve_method(l, x, if (missing(k)) NCOL(l) else k, upper.tri, transpose)
}
# nolint end

#' @method solve gpu_array
#' @export
solve.gpu_array <- function(a, b, tol = .Machine$double.eps, ...) {
  inverts <- missing(b)
  on_host <- function() {
    if (inverts) {
      return(base::solve(unclassed(a), tol = tol, ...))
    }
    if (isS4(b)) solve(as_host(a), b, ...) else base::solve(unclassed(a), unclassed(b), tol, ...)
  }
  device_or(otherwise = on_host(), {
    decline_unless(is.matrix(a), is_tolerance(tol), ...length() == 0)
    decline_unless(inverts || (!is.null(b) && is_matrix_or_vector(b)))
    values <- .Call(C_solve_array, a, if (!inverts) b, tol)
    if (inverts || is.matrix(b)) {
      labels <- list(colnames(a), if (inverts) rownames(a) else colnames(b))
      sides <- dim(if (inverts) a else b)
      dressed(values, dim = sides, dimnames = as_dimnames(labels))
    } else {
      dressed(values, names = colnames(a))
    }
  })
}

# For a plain `a`.
solve_method <- function(a, b, ...) {
  if (!missing(b) && is_gpu(b)) solve.gpu_array(a, b, ...) else base::solve(a, b, ...)
}

#' @export
determinant.gpu_array <- function(x, logarithm = TRUE, ...) {
  device_or(otherwise = determinant(unclassed(x), logarithm, ...), {
    decline_unless(is.matrix(x), is_flag(logarithm))
    found <- .Call(C_determinant_array, x)
    modulus <- structure(if (logarithm) found[1] else exp(found[1]), logarithm = logarithm)
    structure(list(modulus = modulus, sign = as.integer(found[2])), class = "det")
  })
}

norm_method <- function(x, type, ...) {
  # The method that R gives for this would pass over those of other packages.
  if (missing(type)) {
    return(norm(x, "O", ...))
  }
  device_or(otherwise = base::norm(unclassed(x), type, ...), {
    check_operands(x)
    decline_unless(is.matrix(x), is.numeric(x), is_text(type), ...length() == 0)
    # Made anew for each use, they are never stored.
    sizes <- \() abs(x + 0)
    most <- max(sizes())
    decline_unless(is.finite(most))
    size <- switch(EXPR = toupper(type[1]),
      M = most,
      O = ,
      "1" = max(colSums(sizes())),
      I = max(rowSums(sizes())),
      "F" = ,
      E = frobenius_norm(x, most),
      "2" = if (identical(type, "2")) .Call(C_svd_array, x, 0, 0)$values[1]
    )
    decline_unless(is.finite(size))
    size
  })
}

# Dividing by a power of two near the largest size is exact, and no square then overflows.
frobenius_norm <- function(x, most) {
  unit <- if (most > 0) 2^max(ceiling(log2(most)) - 1, -1022) else 1
  unit * sqrt(sum((x / unit)^2))
}
