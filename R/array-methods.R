# R copies a gpu_array's class onto results of other shapes, as in drop(x), so the "matrix" in it
# may be untrue. Each generic that has a method for matrices or arrays therefore dispatches again,
# on the shape itself.

#' @export
anyDuplicated.gpu_array <- function(x, ...) anyDuplicated(unclassed(x), ...)

#' @export
as.data.frame.gpu_array <- function(x, ..., nm = deparse1(substitute(x))) {
  if (is.array(x)) as.data.frame(unclassed(x), ...) else as.data.frame(unclassed(x), ..., nm = nm)
}

#' @export
duplicated.gpu_array <- function(x, ...) duplicated(unclassed(x), ...)

reclassed <- function(x) renew_class(unclass(x))

is_as_classed <- function(x) !is_bare(x) || identical(class(x), class(reclassed(x)))

#' @importFrom utils head
#' @export
head.gpu_array <- function(x, ...) if (is_as_classed(x)) NextMethod() else head(reclassed(x), ...)

#' @export
isSymmetric.gpu_array <- function(object, ...) isSymmetric(unclassed(object), ...)

#' @export
subset.gpu_array <- function(x, ...) {
  # subset() evaluates some arguments in the caller's frame.
  call <- match.call()
  call[[1]] <- subset
  call$x <- unclassed(x)
  eval(call, parent.frame())
}

#' @export
summary.gpu_array <- function(object, ...) summary(unclassed(object), ...)

#' @importFrom utils tail
#' @export
tail.gpu_array <- function(x, ...) if (is_as_classed(x)) NextMethod() else tail(reclassed(x), ...)

#' @export
unique.gpu_array <- function(x, ...) unique(unclassed(x), ...)

#' @importFrom graphics barplot
#' @export
barplot.gpu_array <- function(height, ...) barplot(unclassed(height), ...)

#' @importFrom graphics boxplot
#' @export
boxplot.gpu_array <- function(x, ...) boxplot(unclassed(x), ...)

#' @method all.equal gpu_array
#' @export
all.equal.gpu_array <- function(target, current, ...) {
  all.equal(as_host(target), as_host(current), ...)
}

# Many of R's functions, such as match() and matrix(), call this on an object before they read it.
#' @export
as.vector.gpu_array <- function(x, mode = "any") as.vector(unclassed(x), mode)

#' @export
`dim<-.gpu_array` <- function(x, value) renew_class(NextMethod())
