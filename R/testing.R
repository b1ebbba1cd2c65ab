#' Test a package's kernels
#'
#' `on_every_device()` runs `code` on each device and then on the host. It fails if a kernel that
#' `code` calls would need a compiler on a user's machine, because its host code is not shipped with
#' the package; see [translate_kernels()]. Under `_R_CHECK_LIMIT_CORES_` it passes over CPU drivers.
#'
#' `skip_if_no_gpu()` skips the rest of a testthat test unless there is a GPU.
#'
#' @param code An expression. Each run has its own environment, inside the caller's.
#' @returns `on_every_device()` gives a list of the values of `code`, named by device, invisibly.
#' @examples
#' str(on_every_device(gpu_device()$type))
#'
#' if (requireNamespace("testthat", quietly = TRUE)) {
#'   tryCatch(skip_if_no_gpu(), skip = conditionMessage)
#' }
#' @export
on_every_device <- function(code) {
  code <- substitute(code)
  caller <- parent.frame()
  devices <- gpu_devices()
  devices <- devices[devices$type %in% c("gpu", "host") | !cores_are_limited(), ]
  previous <- the$requires_shipping
  the$requires_shipping <- TRUE
  on.exit(the$requires_shipping <- previous)
  values <- lapply(devices$id, function(id) with_gpu(id, eval(code, new.env(parent = caller))))
  invisible(structure(values, names = devices$name))
}

#' @rdname on_every_device
#' @export
skip_if_no_gpu <- function() testthat::skip_if_not(gpu_available(), "there is no GPU")

# Called for each kernel whose host code had to be compiled on this machine.
note_not_shipped <- function(kernel, key) {
  if (!isTRUE(the$requires_shipping)) {
    return()
  }
  # pkgload does not build a package again for an edited kernel, but the next install would ship it.
  for (package in Filter(isNamespaceLoaded, kernel$program$packages)) {
    path <- getNamespaceInfo(package, "path")
    is_source <- file.exists(file.path(path, "src", "anygpu-kernels.inc"))
    if (is_source && key %in% package_shipment(path, package)$keys) {
      return()
    }
  }
  abort(
    "unsupported", "`", kernel$name, "` would need a compiler on a user's machine, because no ",
    "package ships its host code. Run use_anygpu(), and make the kernel at the top level of ",
    "your code: see ?translate_kernels."
  )
}
