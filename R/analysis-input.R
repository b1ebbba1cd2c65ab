# The data that the gpu_ functions of statistics take: plain in gives plain out.

is_numbers <- function(x) is.numeric(x) || is.logical(x)

# A vector, matrix or data frame of numbers as a matrix, where it is. `name` is its argument's.
as_data_matrix <- function(x, name) {
  if (is.data.frame(x)) {
    wrong <- names(x)[!vapply(x, is_numbers, NA)]
    check_argument(length(wrong) == 0, name, paste0("numeric, unlike its ", backquote(wrong)))
    return(if (length(x) > 0 && nrow(x) > 0) as.matrix(as_host(x)) else data.matrix(x))
  }
  check_argument(
    is_numbers(x) && is_matrix_or_vector(x), name, "a numeric vector, matrix or data frame"
  )
  if (!is_bare(x)) x <- unclass(x)
  if (is.matrix(x)) {
    return(x)
  }
  dressed(x, dim = c(length(x), 1), dimnames = if (!is.null(names(x))) list(names(x), NULL))
}

# `x` on the selected device, unless it is on one already.
to_device <- function(x) if (is_gpu(x)) x else as_gpu(x)
