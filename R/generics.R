# Functions of R's that dispatch on nothing become S4 generics, with R's own as the default.

# Each has its method for a device array as the first argument, unless `generic_signatures` has it.
array_methods <- list(
  colMeans = margin_method("colMeans"),
  colSums = margin_method("colSums"),
  diag = diag_method,
  ifelse = ifelse_method,
  order = order_method,
  outer = outer_method,
  pmax = extreme_method("pmax"),
  pmin = extreme_method("pmin"),
  rank = rank_method,
  rowMeans = margin_method("rowMeans"),
  rowSums = margin_method("rowSums"),
  sd = sd_method,
  sweep = sweep_method,
  tabulate = tabulate_method,
  var = var_method,
  which = which_method,
  which.max = which_extreme_method("which.max"),
  which.min = which_extreme_method("which.min")
)

algebra_methods <- list(
  backsolve = backsolve_method,
  chol2inv = chol2inv_method,
  crossprod = crossprod_method,
  eigen = eigen_method,
  forwardsolve = forwardsolve_method,
  norm = norm_method,
  qr.coef = qr_method("qr.coef", qr_coef),
  qr.fitted = qr_method("qr.fitted", qr_fitted),
  qr.Q = qr_method("qr.Q", qr_q),
  qr.qty = qr_method("qr.qty", qr_qty),
  qr.qy = qr_method("qr.qy", qr_qy),
  qr.R = qr_method("qr.R", qr_r),
  qr.resid = qr_method("qr.resid", qr_resid),
  qr.solve = qr_method("qr.solve", qr_solve),
  solve = solve_method,
  svd = svd_method,
  tcrossprod = tcrossprod_method
)

analysis_methods <- list(
  cor = relation_method("cor"),
  cov = relation_method("cov"),
  dist = dist_method,
  hclust = hclust_method,
  kmeans = kmeans_method
)

generic_methods <- c(array_methods, algebra_methods, analysis_methods)

# These are methods of R's own from then on.
dispatched_since_4_4 <- c("crossprod", "tcrossprod")
if (getRversion() >= "4.4") generic_methods[dispatched_since_4_4] <- NULL

# A device array as either argument. "ANY" for the other would be ambiguous beside Matrix's methods.
plain_classes <- c("matrix", "numeric", "logical", "complex")
either_argument <- c(
  list(c("gpu_array", "gpu_array")),
  lapply(plain_classes, \(class) c("gpu_array", class)),
  lapply(plain_classes, \(class) c(class, "gpu_array"))
)
first_or_second <- c(list(c("gpu_array", "ANY")), lapply(plain_classes, c, "gpu_array"))
one_or_either <- c(either_argument, list(c("gpu_array", "missing"), c("gpu_array", "NULL")))

# A function of `...` has one method, which looks at the arguments itself. Such a method for
# "ANY" is replaced when a package that makes the same generic is loaded, as Matrix makes many.
generic_signatures <- list(
  # The default of R's own generic takes ncol() of a plain vector too soon.
  backsolve = "ANY",
  cor = first_or_second,
  cov = first_or_second,
  crossprod = one_or_either,
  forwardsolve = either_argument,
  hclust = "dist",
  norm = list(c("gpu_array", "character"), c("ANY", "missing")),
  # Dispatch on `b` would fail where a caller passes on a missing one.
  qr.solve = list("matrix", "gpu_array", "qr"),
  solve = "matrix",
  tcrossprod = one_or_either,
  order = "ANY",
  outer = list(c("gpu_array", "ANY"), c("ANY", "gpu_array"), c("gpu_array", "gpu_array")),
  pmax = "ANY",
  pmin = "ANY"
)

signatures_of <- function(name) {
  usual <- if (startsWith(name, "qr.")) "qr" else "gpu_array"
  if (is.null(generic_signatures[[name]])) usual else generic_signatures[[name]]
}

method_aliases <- function(methods) {
  unlist(lapply(names(methods), function(name) {
    sprintf("\\alias{%s,%s-method}", name, vapply(signatures_of(name), paste, "", collapse = ","))
  }))
}

method_exports <- function() {
  all <- union(names(generic_methods), dispatched_since_4_4)
  condition <- ifelse(all %in% dispatched_since_4_4, 'if (getRversion() < "4.4") ', "")
  paste0(condition, "exportMethods(", all, ")")
}

#' R's own functions on device arrays
#'
#' After `x <- as_gpu(x)`, code stays as it is and gives R's values, types, attributes, warnings and
#' errors. The functions below run on the device, for logical, integer, single and double arrays.
#' Any other function, and any rare form of these, reads the values to the host and gives R's result
#' there. [gpu_profile()] shows each such read and the call that caused it.
#'
#' * Every operator, and every function of the [Math], [Summary] and [Complex] groups; `ifelse()`,
#'   `pmin()`, `pmax()`, `xor()`, `is.na()`, `is.nan()`, `is.finite()`, `is.infinite()`, `anyNA()`.
#' * `mean()`, `var()`, `sd()`, `median()`, `quantile()`, `which()`, `which.min()`,
#'   `which.max()`, `rowSums()`, `colSums()`, `rowMeans()`, `colMeans()`, `rowsum()`, `tabulate()`.
#' * `[`, `[[` and `[<-`, with subscripts of any kind, which may be device arrays themselves.
#' * `t()`, `aperm()`, `dim<-`, `c()`, `cbind()`, `rbind()`, `rep()`, `rev()`, `head()`, `tail()`,
#'   `diff()`, `diag()`, `outer()`, `sweep()`, `scale()`, `sort()`, `order()` of one key, `rank()`.
#'
#' [Linear algebra][gpu-algebra] and [statistics][gpu-statistics] have pages of their own.
#'
#' Complex arrays have arithmetic, sums, products, means and indexing on the device, and each `Math`
#' function that R defines for them, with R's choice of side on a branch cut.
#'
#' Functions such as `ifelse()` that R does not dispatch on become S4 generics, so they apply where
#' anygpu is attached or imported. `base::ifelse()` still gives the right result.
#'
#' @section When work is done:
#' Element-wise work and indexing wait until their result is needed, and then run as one kernel,
#' together with any reduction that ends them. Numbers are that kernel's arguments, so a loop builds
#' it once. A result that is needed a second time is kept. [gpu_sync()] computes an array now.
#'
#' Errors come at the call. A warning that depends on values, such as "NaNs produced", comes once,
#' from the call that brings the result to R or gives it to a kernel.
#'
#' A result of fixed small size, such as `sum(x)` or `x[5]`, is a plain R value. Others stay on the
#' device. `x[i] <- value` and `x[i, j] <- value` cost a pass over `x`, except where plain positive
#' numbers name a small part of it: then only the first of a series does.
#'
#' @section On a CPU:
#' While the device is a CPU driver that `"auto"` took, it runs only what it does faster than R, and
#' only on real device arrays of 2^18 values or more, with single numbers beside them:
#'
#' * `+`, `-`, `*`, `/`, `^2`, comparisons, logic, `ifelse()`, `is.na()` and its kin; and of
#'   doubles, `abs()`, `sign()`, `sqrt()`, `exp()`, `log()`, `log1p()` and rounding to whole
#'   numbers;
#' * a sum, mean or variance of doubles that ends such work;
#' * `sort()`, `rank()`, and `order()` of doubles, unless the values look sorted already.
#'
#' It also runs batches of matrices, and all but Canberra and Minkowski distances of 4096 values or
#' more.
#'
#' R does the rest, and its result is a plain R value, for which [is_gpu()] is `FALSE`. So it does
#' for a lazy result that it has already read. An array keeps the plain vector that it was made
#' from, so R needs no transfer. Arithmetic in single precision stays on the driver.
#'
#' The driver takes about half a second to build each new form of expression, which is then cached
#' on disk. After `gpu_use("cpu")` it runs all that a GPU would.
#'
#' @section Precision:
#' In doubles, `+`, `-`, `*`, `/`, `sqrt()` and comparisons give R's bits, and other functions are
#' within a few units in the last place. Sums are compensated, and the same on every run.
#'
#' Arrays made with `as_gpu(x, "float")` keep single precision beside plain numbers and integers,
#' and become double beside a double device array, or one number too large or small for a single.
#' On a device with no doubles, work in doubles runs on the host, with one message.
#'
#' @section Differences from R:
#' * What R leaves to the platform may differ: whether `NA` with `NaN` gives `NA`, overflow that
#'   only long double avoids, and complex functions of infinite numbers.
#' * `%%` is exact however large the quotient, and does not warn of lost accuracy.
#' * If the branches of `ifelse()` have one type, so has the result, even where `test` is all `NA`.
#'   Both branches are evaluated.
#' * Before R 4.3, an operator can't take a device array with an object that has operators of its
#'   own, such as a date or a data frame: R warns of "incompatible methods". Use [as_host()].
#'
#' @examples
#' x <- as_gpu(rnorm(1e4))
#' y <- as_gpu(runif(1e4))
#' sum(y * x - log1p(exp(x)))
#'
#' x[x < 0] <- NA
#' mean(x, na.rm = TRUE)
#' @name gpu-operations
#' @evalRd anygpu:::method_aliases(anygpu:::array_methods)
#' @import methods
#' @importFrom stats sd var
#' @evalNamespace method_exports()
NULL

setOldClass("gpu_array")
setOldClass("dist")
setOldClass("qr")

# Dispatch takes the class from any error in an argument that it evaluates, so that a handler such
# as shiny's would miss it. This generic evaluates its first `count` arguments beforehand.
evaluating_first <- function(generic, count) {
  arguments <- lapply(names(formals(generic))[seq_len(count)], as.name)
  steps <- lapply(arguments, \(x) bquote(if (!missing(.(x))) .(x)))
  if (generic@generic == "solve") {
    # Once Matrix is loaded it dispatches on `b` too, and would fail on one passed on as missing.
    steps <- c(steps, bquote(if (missing(b)) return(.(generic)(a, ...))))
  }
  plain <- as.function(
    c(formals(generic), as.call(c(quote(`{`), steps, body(generic)))),
    environment(generic)
  )
  attributes(plain) <- attributes(generic)
  asS4(plain)
}

local({
  for (name in names(generic_methods)) {
    suppressMessages(setGeneric(name, where = topenv()))
    for (signature in signatures_of(name)) {
      setMethod(name, signature, generic_methods[[name]], where = topenv())
    }
  }
})

# Not sooner, because loading puts R's own shared generics in the namespace.
.onAttach <- function(libname, pkgname) {
  attached <- as.environment(paste0("package:", pkgname))
  for (name in names(generic_methods)) {
    generic <- get(name, attached)
    if (names(formals(generic))[1] == "...") next
    assign(name, evaluating_first(generic, length(signatures_of(name)[[1]])), attached)
  }
  # Our `%*%` masks R's.
  if (getRversion() < "4.3") attached$.conflicts.OK <- TRUE
}
