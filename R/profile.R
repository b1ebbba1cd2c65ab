#' Time each launch, build and transfer
#'
#' Runs `code`, waiting for the device before and after each step so that the step can be timed
#' alone. The waits add some microseconds to each.
#'
#' @param code An expression.
#' @param x A data frame from `gpu_profile()`.
#' @param ... Arguments for [graphics::plot.default()].
#' @returns A data frame with a row for each step:
#'   * `kind`: `"launch"`, `"build"` (from source), `"load"` (from the program cache), `"upload"`,
#'     `"download"`, `"copy"` or `"fill"`.
#'   * `name`: the kernel or program, if the step has one.
#'   * `device`: its id.
#'   * `bytes`: the size of the data, source or built program.
#'   * `start`, `seconds`: when it began and how long it took.
#'   * `call`: the call from your code that led to it, such as a function that had to read a device
#'     array. Lazy work is charged to the call that needed its result.
#'
#'   Its `plot()` draws the steps on a time line.
#' @examples
#' steps <- gpu_profile(as_host(as_gpu(runif(1e5))))
#' steps
#' plot(steps)
#' @export
gpu_profile <- function(code) {
  mark <- .Call(C_start_profile)
  outer <- the$profiled
  run <- function(text) {
    the$profiled <- list(frame = sys.nframe(), code = text)
    code
  }
  tryCatch(run(substitute(code)), finally = {
    the$profiled <- outer
    steps <- .Call(C_stop_profile, mark)
  })
  Encoding(steps$call) <- "UTF-8"
  structure(list2DF(steps), class = c("gpu_profile", "data.frame"))
}

# The outermost call of a package's function within the profiled code. R's primitives have no frame,
# so for them it is the innermost call of the user's own, or else the whole code.
profiled_call <- function() {
  call <- the$profiled$code
  for (frame in the$profiled$frame + seq_len(sys.nframe() - 1 - the$profiled$frame)) {
    call <- sys.call(frame)
    if (isNamespace(environment(sys.function(frame)))) break
  }
  enc2utf8(deparse(without_data(call), nlines = 1))
}

# R puts whole values in some calls, and to print a device array there would be another download.
without_data <- function(code) {
  if (is.call(code)) {
    return(as.call(lapply(code, without_data)))
  }
  if (is.list(code) && !is.pairlist(code) || is_gpu(code) || is.atomic(code) && length(code) > 1) {
    quote(.)
  } else {
    code
  }
}

#' @rdname gpu_profile
#' @export
plot.gpu_profile <- function(x, ...) {
  step <- trimws(paste(x$kind, x$name))
  rows <- rev(unique(step))
  row <- match(step, rows)
  start <- 1000 * x$start
  end <- start + 1000 * x$seconds
  previous <- graphics::par(mar = c(4, 2 + max(0, nchar(rows)) / 2, 3, 1))
  on.exit(graphics::par(previous))
  frame <- list(
    x = c(0, max(end, 1e-3)),
    y = c(0.5, length(rows) + 0.5),
    type = "n",
    yaxt = "n",
    xlab = "Milliseconds",
    ylab = ""
  )
  do.call(graphics::plot.default, utils::modifyList(frame, list(...)))
  if (nrow(x) > 0) {
    graphics::axis(2, seq_along(rows), rows, las = 1, tick = FALSE)
    colour <- 1 + match(x$kind, unique(x$kind))
    graphics::rect(start, row - 0.35, end, row + 0.35, col = colour, border = colour)
  }
  invisible(x)
}
