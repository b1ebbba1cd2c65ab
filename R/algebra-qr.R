# qr() and the functions that take its result. That is R's own object, whose `qr` is on the device.
# Nothing in the package may call qr() by name, or R CMD check takes qr.Q() for its S3 method.

#' @export
qr.gpu_array <- function(x, tol = 1e-07, LAPACK = FALSE, ...) { # nolint: object_name_linter.
  device_or(otherwise = qr.default(unclassed(x), tol, LAPACK, ...), {
    decline_unless(isFALSE(LAPACK))
    householder(x, tol)
  })
}

householder <- function(x, tol) {
  decline_unless(is_matrix_or_vector(x), is_tolerance(tol))
  found <- .Call(C_decompose_array, x, tol)
  shape <- if (is.matrix(x)) attributes(x) else attributes(as.matrix(labelled_like(x)))
  found$qr <- dressed(found$qr, others = shape)
  if (!is.null(colnames(x))) colnames(found$qr) <- colnames(x)[found$pivot]
  if (NCOL(x) >= NROW(x)) {
    # The last row needs no reflector, and R leaves its sizes there.
    last <- NROW(x):NCOL(x)
    found$qraux[last] <- abs(as_host(found$qr[NROW(x), last]))
  }
  structure(found, class = "qr")
}

labelled_like <- function(x) structure(raw(length(x)), names = names(x))

# The method of `name` for any decomposition, since its class does not say where it is.
# `on_device` has the same arguments as R's function, and may decline.
qr_method <- function(name, on_device) {
  own <- call("::", quote(base), as.name(name))
  method <- function() {
    given <- names(match.call())[-1]
    arguments <- structure(lapply(given, as.name), names = given)
    frame <- environment()
    pass_to <- \(f) eval(as.call(c(f, arguments)), frame)
    if (!pass_to(has_device_part)) {
      return(pass_to(own))
    }
    device_or(pass_to(on_device), pass_to(own))
  }
  formals(method) <- formals(on_device)
  method
}

has_device_part <- function(qr = a, a = NULL, y = NULL, b = NULL, ...) {
  parts <- list(if (is.qr(qr)) qr$qr else qr, y, if (!missing(b)) b)
  any(vapply(parts, inherits, NA, "gpu_array"))
}

check_qr <- function(qr) {
  decline_unless(is.qr(qr), is.null(attr(qr, "useLAPACK")), is.matrix(qr$qr), is.double(qr$qraux))
  decline_unless(is_plain_number(qr$rank), qr$rank >= 0, qr$rank <= min(dim(qr$qr)))
  decline_unless(length(qr$qr) > 0)
}

# Q y or Q' y for the first `k` reflectors, as a matrix.
times_q <- function(qr, y, transposes, k = qr$rank) {
  check_qr(qr)
  decline_unless(is_matrix_or_vector(y), is_numbers(y), all(is.finite(y)))
  heads <- as_host(qr$qraux)[seq_len(min(k, nrow(qr$qr) - 1))]
  dressed(.Call(C_reflect_array, qr$qr, heads, y, transposes), dim = c(NROW(y), NCOL(y)))
}

shaped_like <- function(values, y) dressed(values, others = attributes(y))

# The part of `y` inside the span of the first `k` columns, or the part outside it.
project <- function(qr, y, k, is_inside) {
  check_qr(qr)
  decline_unless(is_count(k), k <= qr$rank)
  turned <- times_q(qr, y, TRUE, k)
  turned[(seq_len(nrow(turned)) <= k) != is_inside, ] <- 0
  shaped_like(times_q(qr, turned, FALSE, k), y)
}

qr_qy <- function(qr, y) shaped_like(times_q(qr, y, FALSE), y)

qr_qty <- function(qr, y) shaped_like(times_q(qr, y, TRUE), y)

qr_fitted <- function(qr, y, k = qr$rank) project(qr, y, k, TRUE)

qr_resid <- function(qr, y) project(qr, y, qr$rank, FALSE)

# Whether each cell's row is its column, or with `name` "<=", at most that.
by_diagonal <- function(name, like, sides) {
  place <- \(strides) as_indices(walk_sides(like, sides, strides), max(sides))
  elementwise(name, place(c(1, 0)), place(c(0, 1)))
}

identity_like <- function(x, sides) dressed(by_diagonal("==", x, sides), dim = sides)

qr_q <- function(qr, complete = FALSE, Dvec) { # nolint: object_name_linter.
  check_qr(qr)
  decline_unless(is_flag(complete), missing(Dvec))
  sides <- dim(qr$qr)
  times_q(qr, identity_like(qr$qr, c(sides[1], if (complete) sides[1] else min(sides))), FALSE)
}

qr_r <- function(qr, complete = FALSE) {
  check_qr(qr)
  decline_unless(is_flag(complete), length(qr$qr) > 1)
  r <- if (complete) qr$qr else qr$qr[seq_len(min(dim(qr$qr))), , drop = FALSE]
  shaped_like(elementwise("ifelse", by_diagonal("<=", r, dim(r)), r, FALSE), r)
}

# With `unknown` for the columns that are aliased.
coefficients_of <- function(qr, y, unknown) {
  turned <- times_q(qr, y, TRUE)
  k <- qr$rank
  known <- .Call(C_solve_triangle, corner(qr$qr, k, k), corner(turned, k), TRUE, FALSE)
  known <- dressed(known, dim = c(k, NCOL(y)))
  places <- match(seq_len(ncol(qr$qr)), qr$pivot)
  values <- known
  if (k < length(places)) {
    values <- known[pmin(places, k), , drop = FALSE]
    values[places > k, ] <- unknown
  }
  labels <- list(colnames(qr$qr)[places], colnames(y))
  dimnames(values) <- as_dimnames(labels)
  if (is.matrix(y)) values else renew_class(drop(values))
}

qr_coef <- function(qr, y) coefficients_of(qr, y, NA)

qr_solve <- function(a, b, tol = 1e-07) {
  if (!is.qr(a)) {
    check_operands(a, if (missing(b)) a else b)
    a <- householder(if (is_gpu(a)) a else shaped_like(lift(a, b, TRUE), a), tol)
  }
  check_qr(a)
  sides <- dim(a$qr)
  decline_unless(a$rank == min(sides), !missing(b) || sides[1] == sides[2])
  coefficients_of(a, if (missing(b)) identity_like(a$qr, sides) else b, 0)
}
