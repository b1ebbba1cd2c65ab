# Functions of R's that dispatch on nothing become S4 generics, with R's own as the default.

# Each has its method for a device array as the first argument, unless `generic_signatures` has it.
generic_methods <- list(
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

# A function of `...` has one method, which looks at the arguments itself.
generic_signatures <- list(
  order = "ANY",
  outer = list(c("gpu_array", "ANY"), c("ANY", "gpu_array"), c("gpu_array", "gpu_array")),
  pmax = "ANY",
  pmin = "ANY"
)

signatures_of <- function(name) {
  if (is.null(generic_signatures[[name]])) "gpu_array" else generic_signatures[[name]]
}

#' @import methods
#' @importFrom stats sd var
#' @evalNamespace sprintf("exportMethods(%s)", names(generic_methods))
NULL

setOldClass("gpu_array")

local({
  for (name in names(generic_methods)) {
    suppressMessages(setGeneric(name, where = topenv()))
    for (signature in signatures_of(name)) {
      setMethod(name, signature, generic_methods[[name]], where = topenv())
    }
  }
})
