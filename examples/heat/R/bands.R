bands_kernel <- anygpu::gpu_kernel(file = "bands.cl", package = "heat")

#' Count the cells in each band of temperature
#'
#' @param x A numeric vector or matrix, on the host or on a device.
#' @param width A positive number: the width of each band. The first starts at 0.
#' @param bands A whole number from 1 to 4096: how many bands to count.
#' @returns An integer vector with a count for each band. Values in no band are left out.
#' @examples
#' count_bands(c(0.5, 1.5, 1.7, 9), width = 1, bands = 3)
#' @export
count_bands <- function(x, width, bands) {
  stopifnot(width > 0, bands >= 1, bands <= 4096)
  group <- min(64, anygpu::gpu_kernel_info(bands_kernel)$max_work_group)
  groups <- min(length(x) %/% group + 1, 1024)
  counts <- bands_kernel(
    anygpu::gpu_output(bands), x, length(x), width, bands, anygpu::gpu_local(bands),
    .global = groups * group, .local = group
  )
  anygpu::as_host(counts)
}
