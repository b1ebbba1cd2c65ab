#' Keep arrays on a device
#'
#' `as_gpu()` puts a vector, matrix or array on the selected device, where kernels and
#' [R's own functions][gpu-operations] use it with no transfer. `as_host()` brings it back,
#' identical to what went in. Both walk lists and data frames, and leave alone what is not numeric.
#' On the host, `as_gpu(x)` is `x`.
#'
#' A device array is still an R vector with its attributes, so any function can read it, and
#' [saveRDS()] stores its values in R's own format. Reading brings the values to the host. It is a
#' value like any other: after `y <- x`, nothing done to `y` changes `x`.
#'
#' Its class is `gpu_array` and then the plain object's implicit class, unless it had a class of its
#' own. R copies that class onto plain results, so only `is_gpu()` tells where the values are. As
#' for any object with a class, `is.vector()` is `FALSE`, so the few functions that insist on it,
#' such as [rle()], [toeplitz()] and [writeBin()], need `as_host()`. So may S4 and vctrs code.
#'
#' @param x A double, integer, logical, complex or raw vector, or a list. `as_host()` and
#'   `is_gpu()` take any object.
#' @param type A string, or `NULL` for R's own type: the OpenCL type to store, such as `"float"`
#'   for single precision, `"uint"` or `"float4"`. `NA` survives in `int`, `half`, `float` and
#'   `double`. A value that does not fit is an error. R sees `uchar` as raw, `int` and the smaller
#'   types as integer, and the rest as double. In a list, vectors that have a class, such as
#'   factors and times, keep R's own type.
#' @param ... Device arrays.
#' @returns `as_gpu()` and `as_host()` give an object of the shape of `x`. `is_gpu()` gives `TRUE`
#'   or `FALSE`. `gpu_sync()` computes its arguments, waits until the devices have finished their
#'   work, and gives the first, invisibly.
#' @aliases gpu_array
#' @examples
#' x <- as_gpu(matrix(rnorm(600), 20))
#' is_gpu(x)
#' x
#' colMeans(x)[1:3]
#' class(as_host(x))
#'
#' gpu_sync(as_gpu(c(1 / 3, NA), "float"))
#' @export
as_gpu <- function(x, type = NULL) .Call(C_as_gpu, x, type)

#' @rdname as_gpu
#' @export
as_host <- function(x) .Call(C_as_host, x)

#' @rdname as_gpu
#' @export
is_gpu <- function(x) !is.null(.Call(C_locate_array, x))

#' @rdname as_gpu
#' @export
gpu_sync <- function(...) {
  # list(...) would leave each array counted as shared, and cost gpu_inplace() a copy.
  for (i in seq_len(...length())) .Call(C_compute_array, ...elt(i))
  .Call(C_finish_work)
  invisible(if (...length() > 0) ..1)
}
