#' Count memory and work
#'
#' Device memory looks after itself: anygpu reuses freed buffers, and runs R's garbage collector as
#' the memory in use grows and before it gives up on a request.
#'
#' @param reset A flag: whether to set the counts to zero after reading them. `buffers` stays.
#' @returns Named numbers. `gpu_memory()` gives bytes on the selected device: `in_use` by arrays,
#'   `pooled` for reuse, and the `limit` on the two together.
#'
#'   `gpu_stats()` counts over all devices: `launches` of kernels, `builds` from source, `bytes_up`
#'   to devices, `bytes_down` from them, and live `buffers`.
#' @examples
#' gpu_stats(reset = TRUE)
#' x <- as_gpu(runif(1000))
#' gpu_stats()
#' gpu_memory()
#' @export
gpu_memory <- function() .Call(C_report_memory)

#' @rdname gpu_memory
#' @export
gpu_stats <- function(reset = FALSE) {
  check_argument(is_flag(reset), "reset", "TRUE or FALSE")
  .Call(C_report_stats, reset)
}
