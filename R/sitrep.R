#' Report what was found, and how to fix what was not
#'
#' Prints the OpenCL loader, platforms and devices that anygpu found, the selected device, the
#' kernels of its matrix products, and the program cache. If there is no GPU, it gives the step that
#' adds one on this operating system.
#'
#' @returns A list that prints as the report, with `found` and `advice`, both character vectors.
#' @examples
#' gpu_sitrep()
#' @export
gpu_sitrep <- function() {
  drivers <- find_drivers()
  has_loader <- nzchar(drivers$loader)
  selected <- tryCatch(device_line(gpu_device()), anygpu_error = conditionMessage)
  troubles <- vapply(drivers$devices, \(device) .Call(C_report_trouble, device$id), "")
  found <- c(
    paste("anygpu", utils::packageVersion("anygpu"), "on", R.version$platform),
    paste("OpenCL loader:", if (has_loader) drivers$loader else "none"),
    if (nzchar(drivers$problem)) paste("Problem:", drivers$problem),
    if (has_loader && length(drivers$platforms) == 0) "OpenCL drivers: none",
    vapply(drivers$platforms, platform_line, ""),
    paste("Device", vapply(all_devices(), device_line, "")),
    paste("Problem:", troubles[nzchar(troubles)], recycle0 = TRUE),
    paste("Selected:", selected),
    product_lines(),
    paste("Program cache:", cache_folder())
  )
  advice <- if (!gpu_available()) driver_advice(Sys.info()[["sysname"]], has_loader)
  structure(list(found = found, advice = as.character(advice)), class = "gpu_sitrep")
}

product_lines <- function() {
  device <- tryCatch(gpu_device(), anygpu_error = \(error) list(id = 0))
  if (device$id == 0) {
    return(NULL)
  }
  routes <- .Call(C_report_routes, device$id)
  paste0("Matrix products in ", c("doubles", "singles"), ": ", routes)[c(device$double, TRUE)]
}

platform_line <- function(platform) {
  paste0(
    "Platform: ", platform$name, ", ", cli::pluralize("{platform$devices} device{?s}"),
    if (nzchar(platform$problem)) paste0(". ", platform$problem)
  )
}

driver_advice <- function(system, has_loader) {
  steps <- switch(system,
    Windows = c(
      "Install the current graphics driver from NVIDIA, AMD or Intel. It brings OpenCL.dll.",
      "The driver that Windows Update installs may leave OpenCL out."
    ),
    Darwin = "OpenCL is part of macOS, but a virtual machine may have no GPU to offer.",
    c(
      if (!has_loader) "Install the loader: ocl-icd-libopencl1 (Debian) or ocl-icd (Fedora).",
      paste(
        "Install your card's OpenCL driver. On Debian: nvidia-opencl-icd for NVIDIA,",
        "mesa-opencl-icd (with RUSTICL_ENABLE=radeonsi) or ROCm for AMD, intel-opencl-icd for",
        "Intel. It must put a file in /etc/OpenCL/vendors. For AMD and Intel, you must be in the",
        "group 'render'."
      )
    )
  )
  c("No GPU was found.", steps, "Then restart R. There is no need to install anygpu again.")
}

#' @export
print.gpu_sitrep <- function(x, ...) {
  writeLines(paste(cli::symbol$bullet, x$found))
  for (step in x$advice) writeLines(strwrap(paste(cli::symbol$info, step), exdent = 2))
  invisible(x)
}
