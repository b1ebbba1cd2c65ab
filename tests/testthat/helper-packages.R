# Runs R CMD or the like in `folder`, with the libraries of this session, and fails if it does.
run_r <- function(arguments, folder = ".") {
  withr::local_dir(folder)
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = NA
  )
  r <- file.path(R.home("bin"), "R")
  output <- suppressWarnings(system2(r, shQuote(arguments), stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(output, "status"))) stop(paste(output, collapse = "\n"))
  output
}

# A package called `client`, with these files.
local_client <- function(..., description = NULL, frame = parent.frame()) {
  files <- list(DESCRIPTION = c("Package: client", "Version: 1.0", description))
  local_files(utils::modifyList(files, list(...)), "a client", frame)
}

set_up <- function(path) suppressMessages(use_anygpu(path))

read_in <- function(path, file) readLines(file.path(path, file))

bytes_in <- function(path) {
  files <- list.files(path, recursive = TRUE, all.files = TRUE)
  sapply(files, simplify = FALSE, \(file) readBin(file.path(path, file), raw(), 1e6))
}
