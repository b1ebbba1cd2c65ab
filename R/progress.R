# A function that takes how many of `total` steps are done, and in interactive use shows a bar once
# the work has lasted. The bar goes when `frame` exits. Work that is still queued on a device
# would count as done, so a loop should wait for it now and then.
progress_bar <- function(name, total, frame = parent.frame()) {
  if (!is_interactive()) {
    return(function(done) NULL)
  }
  id <- cli::cli_progress_bar(name, total = total, .envir = frame, auto_terminate = FALSE)
  function(done) cli::cli_progress_update(set = done, id = id, .envir = frame)
}

is_interactive <- function() getOption("rlang_interactive", interactive())
