# Matrix products. src/products.cpp has R's rules for their shapes.

# R dispatches on `%*%` from 4.3, and on crossprod() and tcrossprod() from 4.4. Before that, the
# first is exported in place of R's own, and the others become S4 generics.
#' @rawNamespace if (getRversion() >= "4.3") S3method("%*%", gpu_array, multiply)
#' @rawNamespace if (getRversion() < "4.3") export("%*%")
multiply <- function(x, y) {
  result <- .Call(C_multiply_arrays, x, y, FALSE, FALSE)
  if (is.null(result)) plain_product(unclassed(x), unclassed(y)) else result
}

plain_product <- base::`%*%`

# Like R's, it takes no notice of its arguments' names.
if (getRversion() < "4.3") {
  `%*%` <- function(...) {
    if (is.object(..1) || is.object(..2)) multiply(..1, ..2) else plain_product(...)
  }
}

#' @rawNamespace if (getRversion() >= "4.4") S3method(crossprod, gpu_array, crossprod_method)
#' @rawNamespace if (getRversion() >= "4.4") S3method(tcrossprod, gpu_array, tcrossprod_method)
cross_method <- function(name, turns_x) {
  own <- match.fun(name)
  function(x, y = NULL, ...) {
    result <- .Call(C_multiply_arrays, x, y, turns_x, !turns_x)
    if (is.null(result)) own(unclassed(x), unclassed(y)) else result
  }
}

crossprod_method <- cross_method("crossprod", TRUE)

tcrossprod_method <- cross_method("tcrossprod", FALSE)

# The dimnames of a product, from those of its factors.
product_labels <- function(x, y, turns_x, turns_y) {
  side <- \(labels, d) if (is.null(labels)) list(NULL) else labels[d]
  labels <- c(side(x, 1 + turns_x), side(y, 2 - turns_y))
  as_dimnames(labels)
}

# For tests and benchmarks: the "portable", "tensor" or "clblast" kernel takes all that it can.
with_route <- function(route, code) {
  .Call(C_force_route, route)
  on.exit(.Call(C_force_route, ""))
  code
}
