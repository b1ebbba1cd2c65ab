# A kernel touches no device until it is called, so it can be made when the package is installed.
.axpy_kernel <- anygpu::gpu_kernel(file = "axpy-example.cl", package = "{{package}}")

#' Scale one vector and add another
#'
#' Runs on a GPU if there is one, and on the CPU if not.
#'
#' @param a A number.
#' @param x,y Numeric vectors of one length.
#' @return The numeric vector \code{a * x + y}.
#' @examples
#' axpy_example(2, 1:3, c(10, 20, 30))
#' @export
axpy_example <- function(a, x, y) .axpy_kernel(a = a, x = x, y = y)
