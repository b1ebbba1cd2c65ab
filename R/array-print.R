#' @export
print.gpu_array <- function(x, ...) {
  place <- .Call(C_locate_array, x)
  if (is.null(place)) {
    print(as_host(x), ...)
    return(invisible(x))
  }
  sides <- if (is.null(dim(x))) length(x) else dim(x)
  shown <- corner_sides(sides)
  cat("<gpu_array> ", place$type, " [", format_sides(sides), "] on ", place$device, "\n", sep = "")
  tryCatch(
    print(read_corner(x, sides, shown), ...),
    # 64-bit integers that R can't hold are still good on the device.
    anygpu_error_argument = function(error) writeLines(conditionMessage(error))
  )
  if (any(shown < sides)) {
    cat("Showing [", format_sides(shown), "]. as_host() gives it all.\n", sep = "")
  }
  invisible(x)
}

format_sides <- function(sides) {
  paste(format(sides, scientific = FALSE, trim = TRUE), collapse = " x ")
}

corner_sides <- function(sides) {
  most <- 100
  if (prod(sides) <= most) {
    return(sides)
  }
  if (length(sides) == 1) most else pmin(sides, c(10, 6, rep(1, length(sides) - 2)))
}

# The first `shown` values along each side, fetched column by column.
read_corner <- function(x, sides, shown) {
  starts <- 0
  strides <- cumprod(as.double(sides))
  for (side in seq_along(sides)[-1]) {
    starts <- outer(starts, (seq_len(shown[side]) - 1) * strides[side - 1], "+")
  }
  corner <- .Call(C_peek_array, x, starts, shown[1])
  if (is.null(dim(x))) {
    names(corner) <- names(x)[seq_len(shown)]
    return(corner)
  }
  labels <- if (!is.null(dimnames(x))) Map(utils::head, dimnames(x), shown)
  array(corner, shown, labels)
}
