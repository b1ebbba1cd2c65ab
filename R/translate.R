#' Translate a package's kernels for the host
#'
#' This is the build step that [use_anygpu()] puts in a package's `src/Makevars`; you need not call
#' it yourself. It writes `src/anygpu-kernels.inc`, which is compiled with the package, so that the
#' package's users need no compiler.
#'
#' It translates every `.cl` file in `inst/kernels`, and the source of every call of [gpu_kernel()]
#' or [gpu_program()] in `R/` whose `source`, `file`, `defines` and `options` are constants or
#' top-level variables of the package. If `defines` vary at run time, make each variant at the top
#' level, with `lapply()` for instance. [on_every_device()] finds any kernel that was missed.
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
  reads <- reads_in_code(path, package, folder)
  alone <- lapply(sort(list.files(folder, "[.]cl$", recursive = TRUE), method = "radix"), \(file) {
    tryCatch(read_from(folder, NULL, file, NULL, NULL), anygpu_error = \(error) NULL)
  })
  .Call(C_ship_programs, lapply(c(reads, Filter(length, alone)), `[[`, "program"))
}

# Runs the package's calls of gpu_kernel() and gpu_program() as far as reading their sources. Its
# top-level variables are worked out only if such a call needs them.
reads_in_code <- function(path, package, folder) {
  reads <- list()
  note <- function(source, file, named, defines, options) {
    is_own <- tryCatch(identical(unname(named), package), error = \(error) TRUE)
    from <- if (is_own) folder else package_kernels(named)
    reads[[length(reads) + 1]] <<- read_from(from, source, file, defines, options)
  }
  makers <- list(gpu_kernel = gpu_kernel, gpu_program = gpu_program)
  for (name in names(makers)) {
    body(makers[[name]]) <- as.call(c(note, lapply(source_arguments, as.name)))
  }
  scope <- package_scope(path, package, makers)
  files <- tools::list_files_with_type(file.path(path, "R"), "code")
  code <- do.call(c, lapply(files, parse, keep.source = FALSE, encoding = "UTF-8"))
  for (call in Filter(is_assignment, code)) {
    do.call(delayedAssign, list(as.character(call[[2]]), call[[3]], scope, scope))
  }
  for (call in unlist(lapply(code, calls_with, names(makers)))) {
    suppressWarnings(suppressMessages(try(eval(call, new.env(parent = scope)), silent = TRUE)))
  }
  reads
}

source_arguments <- c("source", "file", "package", "defines", "options")

# Where a package's code is evaluated before it is installed.
package_scope <- function(path, package, makers) {
  own <- package
  stand_ins <- c(makers, list(
    .packageName = own,
    packageName = function(...) own,
    system.file = function(..., package = "base", mustWork = FALSE) { # nolint: object_name_linter.
      if (package == own) file.path(path, "inst", ...) else system.file(..., package = package)
    }
  ))
  stand_ins[["::"]] <- function(package, name) {
    name <- as.character(substitute(name))
    if (name %in% names(stand_ins)) {
      return(stand_ins[[name]])
    }
    getExportedValue(as.character(substitute(package)), name)
  }
  new.env(parent = list2env(stand_ins, parent = globalenv()))
}

is_assignment <- function(code) {
  is.call(code) && is.name(code[[1]]) && as.character(code[[1]]) %in% c("<-", "=") &&
    is.name(code[[2]])
}

# The calls of the functions `names` in `code`, and `code` itself if it is an assignment that
# mentions one, since that may call it many times.
calls_with <- function(code, names, is_top = TRUE) {
  if (!is.call(code) || !any(names %in% all.names(code))) {
    return(NULL)
  }
  callee <- utils::tail(all.names(code[[1]]), 1)
  is_wanted <- any(callee %in% names) || (is_top && is_assignment(code))
  c(if (is_wanted) list(code), unlist(lapply(as.list(code), calls_with, names, FALSE)))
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
