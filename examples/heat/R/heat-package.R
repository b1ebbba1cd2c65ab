#' @keywords internal
#' @importFrom Rcpp sourceCpp
"_PACKAGE"
