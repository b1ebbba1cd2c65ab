# Checks where a program comes from, and has the compiled code read it.
read_source <- function(source, file, package, defines, options, caller) {
  read <- read_from(package_kernels(package), source, file, defines, options)
  # These packages may have shipped its host code.
  packages <- unique(c(package, calling_packages(caller)))
  read$program$packages <- as.character(packages)
  read$program$key <- paste(c(read$program$key, packages), collapse = " ")
  read
}

# The caller may be lapply() or its like, so any package on the stack that imports anygpu counts.
calling_packages <- function(caller) {
  homes <- unique(lapply(c(caller, sys.frames()), topenv))
  is_client <- \(home) isNamespace(home) && "anygpu" %in% names(getNamespaceImports(home))
  is_caller <- isNamespace(homes[[1]]) && !isBaseNamespace(homes[[1]])
  clients <- c(if (is_caller) homes[1], Filter(is_client, homes))
  unlist(lapply(clients, getNamespaceName), use.names = FALSE)
}

read_from <- function(package_folder, source, file, defines, options) {
  if (is.null(source) == is.null(file)) abort("argument", "Give one of `source` and `file`.")
  check_argument(is.null(source) || is_text(source), "source", "a character vector of OpenCL C")
  check_argument(is.null(file) || is_text(file), "file", "a character vector of paths")
  check_argument(is.null(options) || is.character(options), "options", "a character vector")
  folders <- c(package_folder, if (is.null(file)) getwd())
  paths <- if (!is.null(file)) find_files(file, folders)
  text <- if (!is.null(source)) paste(as_bytes(source), collapse = "\n")
  flags <- unlist(strsplit(trimws(options), "[[:space:]]+"))
  read <- .Call(
    C_read_kernels, text, paths, system_path(as.character(folders)), format_defines(defines), flags
  )
  if (length(read$kernels) == 0) {
    looks_like_path <- length(source) == 1 && grepl("[.]cl$", source, useBytes = TRUE)
    abort(
      "argument", "The source has no kernel: no function in it is declared `kernel void`.",
      if (looks_like_path) " To read a file, pass it as `file`."
    )
  }
  read
}

# Comments may be in any encoding, so the text is passed on as it is.
as_bytes <- function(text) {
  Encoding(text) <- "bytes"
  text
}

package_kernels <- function(package) {
  if (is.null(package)) {
    return(NULL)
  }
  check_argument(is_string(package), "package", "a string")
  # A package loaded by pkgload still has its inst folder.
  folder <- system.file(c("kernels", "inst/kernels"), package = package)[1]
  if (!nzchar(folder)) {
    abort("argument", "The package '", package, "' is not installed, or has no `inst/kernels`.")
  }
  folder
}

find_files <- function(file, folder) {
  paths <- if (is.null(folder)) path.expand(file) else file.path(folder, file)
  absent <- !utils::file_test("-f", paths)
  if (any(absent)) abort("argument", "Can't find the file '", paths[absent][1], "'.")
  system_path(paths)
}

format_defines <- function(defines) {
  if (length(defines) == 0) {
    return(NULL)
  }
  is_named <- is.vector(defines) && is_text(names(defines)) && all(nzchar(names(defines))) &&
    !anyDuplicated(names(defines))
  check_argument(is_named, "defines", "a list or vector with a different name for each value")
  # Their order means nothing, so it must not change a program's key.
  defines <- defines[order(names(defines), method = "radix")]
  vapply(names(defines), \(name) format_define(defines[[name]], name), "")
}

format_define <- function(value, name) {
  is_one <- typeof(value) %in% c("double", "integer", "logical", "character") &&
    length(value) == 1 && !is.factor(value)
  check_argument(
    is_one && (!is.na(value) || is.nan(value)), paste0("defines$", name),
    "one number, flag or string, and not NA"
  )
  if (is.character(value)) enc2utf8(value) else format_number(as.double(value))
}

format_number <- function(value) {
  if (!is.finite(value)) {
    return(c("NaN" = "NAN", "Inf" = "INFINITY", "-Inf" = "-INFINITY")[[as.character(value)]])
  }
  sprintf(if (value == trunc(value) && abs(value) < 2^63) "%.0f" else "%.17g", value)
}
