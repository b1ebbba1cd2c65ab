diffuse_kernel <- anygpu::gpu_kernel(file = "diffuse.cl", package = "heat")

#' Let heat spread across a plate
#'
#' @param plate A numeric matrix of temperatures, on the host or on a device.
#' @param steps A whole number of time steps.
#' @param rate A number from 0 to 0.25: the share of each difference between neighbours that flows
#'   in one step.
#' @returns A matrix like `plate`. It is a device array if `plate` is one.
#' @examples
#' plate <- matrix(0, 5, 5)
#' plate[3, 3] <- 100
#' diffuse(plate, steps = 2)
#' @export
diffuse <- function(plate, steps, rate = 0.2) {
  stopifnot(is.matrix(plate), steps >= 0, rate >= 0, rate <= 0.25)
  result <- run_steps(diffuse_kernel, plate, nrow(plate), ncol(plate), steps, rate) # nolint
  if (anygpu::is_gpu(plate)) result else anygpu::as_host(result)
}
