# Finds or compiles the code that runs a kernel on the host.

# The shared libraries that may hold a kernel's host code.
host_libraries <- function(kernel) {
  packages <- Filter(\(name) requireNamespace(name, quietly = TRUE), kernel$program$packages)
  libraries <- unlist(lapply(packages, getNamespaceInfo, "DLLs"), recursive = FALSE)
  system_path(vapply(libraries, \(library) library[["path"]], "", USE.NAMES = FALSE))
}

host_headers <- function() system.file("include", "anygpu", package = "anygpu")

compiler_identity <- function() {
  headers <- list.files(host_headers(), recursive = TRUE, full.names = TRUE)
  # Machines that share a home folder may differ in their C library.
  paste(c(R.version$platform, utils::osVersion, tools::md5sum(headers), ""), collapse = "\n")
}

# Only on Windows can the user interrupt R's own wait for a command.
run_compiler <- function() {
  if (.Platform$OS.type == "windows") {
    return(suppressWarnings(tools::Rcmd(c("SHLIB", "kernels.cpp"), stdout = "log", stderr = "log")))
  }
  r <- shQuote(file.path(R.home("bin"), "R"))
  # The shell marks the end by itself, since a PATH that has no compiler may have no other program.
  file.create("log")
  status <- system(paste("(", r, "CMD SHLIB kernels.cpp; : >done) >log 2>&1"), wait = FALSE)
  while (status == 0 && !file.exists("done")) Sys.sleep(0.01)
}

# Gives the bytes of a shared library. Only fixed names go into the command and the Makevars.
compile_host_code <- function(text, label) {
  folder <- tempfile("anygpu", tempdir(check = TRUE))
  dir.create(folder)
  previous <- setwd(folder)
  on.exit({
    setwd(previous)
    unlink(folder, recursive = TRUE)
  })
  file.copy(host_headers(), ".", recursive = TRUE, copy.mode = FALSE)
  writeLines(text, "kernels.cpp", useBytes = TRUE)
  writeLines("PKG_CPPFLAGS = -I.", "Makevars")
  # R CMD check has each R that it starts read this file from the working directory.
  if (nzchar(Sys.getenv("R_TESTS"))) file.create(basename(Sys.getenv("R_TESTS")))
  run_compiler()
  library <- paste0("kernels", .Platform$dynlib.ext)
  if (!file.exists(library)) {
    abort(
      "unsupported", "`", label, "` needs a C++ compiler to run on the host, and R has no working ",
      "one. Install it (Rtools on Windows, Xcode's command line tools on macOS, g++ and make on ",
      "Linux), or give the kernel a `fallback =`. R CMD SHLIB said:\n",
      paste(utils::tail(readLines("log", warn = FALSE), 10), collapse = "\n")
    )
  }
  readBin(library, raw(), file.size(library))
}
