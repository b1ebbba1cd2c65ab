#' @importFrom anygpu gpu_kernel
#' @useDynLib heat, .registration = TRUE
NULL
