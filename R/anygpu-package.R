#' @section Options:
#' * `anygpu.memory_limit`: the most bytes that anygpu holds on each device. By default, all of
#'   the device's memory.
#' * `anygpu.threads`: the most threads that move data or run kernels on the host. By default, one
#'   for each core.
#' * `anygpu.cache_dir`: where built programs are kept. By default,
#'   `tools::R_user_dir("anygpu", "cache")`. The cache holds at most 128 MB and can be deleted at
#'   any time. A folder that other users can write to is not used.
#'
#' The environment variable `ANYGPU_DEVICE` sets the first choice of device; see [gpu_use()].
#'
#' @section Conditions:
#' Every error inherits from `anygpu_error` and from one of these classes. After any of them, every
#' array is intact and the next call works, with two exceptions. A lost device takes the arrays
#' that were only there (see [gpu_use()]).
#' A driver that fails part of the way through an update in place takes that array. Such arrays
#' give an error when they are read.
#'
#' * `anygpu_error_device`: no such device, arrays on two devices, or a driver's failure.
#' * `anygpu_error_build`: a source does not compile, or is past a limit.
#' * `anygpu_error_argument`: an argument is missing, of the wrong kind, or does not fit.
#' * `anygpu_error_memory`: a request is beyond the device's memory or `anygpu.memory_limit`.
#' * `anygpu_error_fork`: a forked child used an array that is only on its parent's device.
#' * `anygpu_error_unsupported`: anygpu can't do this, such as pass an image to a kernel.
#'
#' Messages inherit from `anygpu_message`.
#' @keywords internal
#' @useDynLib anygpu, .registration = TRUE, .fixes = "C_"
#' @importFrom Rcpp sourceCpp
"_PACKAGE"

the <- new.env(parent = emptyenv())

.onLoad <- function(libname, pkgname) {
  assign(".call_kernel", C_call_kernel, topenv())
  .Call(C_start_session, topenv(), system_path(system.file("kernels", package = pkgname)))
}
