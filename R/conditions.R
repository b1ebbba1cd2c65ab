abort <- function(kind, ...) {
  # A compiler's log quotes the source, which need not be UTF-8.
  message <- iconv(enc2utf8(paste0(...)), "UTF-8", "UTF-8", sub = "byte")
  stop(errorCondition(message, class = c(paste0("anygpu_error_", kind), "anygpu_error")))
}

inform <- function(...) {
  condition <- simpleMessage(paste0(..., "\n"))
  class(condition) <- c("anygpu_message", class(condition))
  message(condition)
}

mention_no_doubles <- function(device) {
  if (isTRUE(the$mentioned_no_doubles)) {
    return()
  }
  the$mentioned_no_doubles <- TRUE
  inform(
    device, " has no double precision, so work in doubles runs on the host. To use the device, ",
    "make arrays with as_gpu(x, \"float\"), and write kernels for `float`, or for `real` with ",
    ".real = \"float\"."
  )
}

is_flag <- function(x) isTRUE(x) || isFALSE(x)

is_text <- function(x) is.character(x) && length(x) > 0 && !anyNA(x)

is_string <- function(x) is_text(x) && length(x) == 1

# `holds` says whether the argument called `name` is `expected`.
check_argument <- function(holds, name, expected) {
  if (!holds) abort("argument", "`", name, "` must be ", expected, ".")
}

backquote <- function(names) {
  if (length(names) == 0) "none" else paste0("`", names, "`", collapse = ", ")
}
