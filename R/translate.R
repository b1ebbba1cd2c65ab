#' Translate a package's kernels for the host
#'
#' This is the build step that [use_anygpu()] puts in a package's `src/Makevars`; you need not call
#' it yourself. It writes `src/anygpu-kernels.inc`, which is compiled with the package, so that the
#' package's users need no compiler.
#'
#' It translates every `.cl` file in `inst/kernels`, and each program that the code in `R/` makes
#' with [gpu_kernel()] or [gpu_program()]. To find those, it runs the top-level statements that
#' lead to such a call. For a call inside a function, it evaluates `source`, `file`, `defines` and
#' `options` with the function's defaults. So keep side effects out of these. If `defines` vary at
#' run time, make each variant at the top level, with `lapply()` for instance.
#'
#' A message names each thing that it could not translate, and [on_every_device()] fails for any
#' kernel that was missed.
#'
#' @param path A string: the package's source folder.
#' @returns The path of the file, invisibly.
#' @examples
#' path <- tempfile()
#' dir.create(file.path(path, "inst", "kernels"), recursive = TRUE)
#' writeLines("Package: clearer", file.path(path, "DESCRIPTION"))
#' writeLines(
#'   "kernel void clear(global int *x) { x[get_global_id(0)] = 0; }",
#'   file.path(path, "inst", "kernels", "clear.cl")
#' )
#' file.exists(translate_kernels(path))
#' unlink(path, recursive = TRUE)
#' @export
translate_kernels <- function(path = ".") {
  package <- package_name(path)
  shipment <- package_shipment(path, package)
  for (note in shipment$notes) inform("Not translated for the host as it stands: ", note)
  bytes <- charToRaw(paste0(shipment$text, missing_initializer(path, package)))
  target <- file.path(path, "src", "anygpu-kernels.inc")
  dir.create(dirname(target), showWarnings = FALSE)
  # An unchanged file keeps its time, so that make does not compile it again.
  is_current <- file.exists(target) && identical(readBin(target, raw(), length(bytes) + 1), bytes)
  if (!is_current) writeBin(bytes, target)
  invisible(target)
}

package_name <- function(path) {
  is_package <- is_string(path) && file.exists(file.path(path, "DESCRIPTION"))
  name <- if (is_package) {
    tryCatch(read.dcf(file.path(path, "DESCRIPTION"), "Package")[[1]], error = \(error) NULL)
  }
  is_valid <- is_string(name) && grepl("^[A-Za-z][A-Za-z0-9.]*$", name, useBytes = TRUE)
  check_argument(is_valid, "path", "the folder of a package, whose DESCRIPTION gives its name")
  name
}

package_shipment <- function(path, package) {
  folder <- normalizePath(file.path(path, "inst", "kernels"), mustWork = FALSE)
  found <- reads_in_code(path, package, folder)
  alone <- lapply(sort(list.files(folder, "[.]cl$", recursive = TRUE), method = "radix"), \(file) {
    tryCatch(read_from(folder, NULL, file, NULL, NULL), anygpu_error = \(error) NULL)
  })
  programs <- lapply(c(found$reads, Filter(length, alone)), `[[`, "program")
  shipment <- .Call(C_ship_programs, programs)
  missed <- sprintf("%s can't be worked out before it runs.", found$missed)
  shipment$notes <- c(unique(shipment$notes), missed)
  shipment
}

# R CMD check wants every package's library to register itself.
missing_initializer <- function(path, package) {
  name <- paste0("R_init_", gsub(".", "_", package, fixed = TRUE))
  pattern <- "[.](c|cc|cpp|m|mm|f|f90|f95)$"
  others <- list.files(file.path(path, "src"), pattern, full.names = TRUE, recursive = TRUE)
  lines <- unlist(lapply(others, readLines, warn = FALSE))
  if (any(grepl(name, lines, fixed = TRUE, useBytes = TRUE))) {
    return("")
  }
  paste0(
    "\n#include <R_ext/Rdynload.h>\n\n",
    "extern \"C\" ANYGPU_EXPORT void ", name, "(DllInfo* library) {\n",
    "  R_registerRoutines(library, nullptr, nullptr, nullptr, nullptr);\n",
    "  R_useDynamicSymbols(library, TRUE);\n}\n"
  )
}
