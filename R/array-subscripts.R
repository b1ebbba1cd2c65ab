# Turns R's subscripts into places.

# Stands for a subscript that was left out.
everything <- structure(list(), class = "anygpu_everything")

is_everything <- function(i) inherits(i, "anygpu_everything")

read_subscripts <- function(...) {
  frame <- environment()
  lapply(seq_len(...length()), function(k) {
    if (eval(call("missing", as.name(paste0("..", k))), frame)) everything else ...elt(k)
  })
}

# R's own answer from `operator`, which `next_method` gives unless a subscript was left out:
# NextMethod() fails on one that a function passes on, as in `function(x, i, j) x[i, j]`. Nor can it
# pass on for_r() of the subscripts.
index_on_host <- function(operator, x, arguments, next_method) {
  is_left_out <- vapply(arguments, is_everything, NA)
  if (!is_bare(x) || (is.object(x) && !any(is_left_out))) {
    return(next_method)
  }
  arguments <- lapply(arguments, \(argument) enquote(for_r(argument)))
  arguments[is_left_out] <- list(substitute())
  do.call(operator, c(quote(unclass(x)), arguments))
}

# The index of the one value that plain numbers name; NULL for any other subscripts.
single_offset <- function(x, subscripts) {
  sides <- if (length(subscripts) == 1) length(x) else dim(x)
  is_one <- all(vapply(subscripts, \(i) !is.object(i) && is_count(i), NA))
  if (!is_one || length(subscripts) != max(length(sides), 1) || length(dim(x)) == 1) {
    return(NULL)
  }
  at <- unlist(subscripts, use.names = FALSE)
  if (all(at <= sides)) sum((at - 1) * strides_of(sides)) + 1
}

# The least and the greatest of a numeric subscript, and whether it has NA.
bounds_of <- function(i, on_device = i) {
  ends <- .Call(C_sequence_ends, i)
  if (!is.null(ends)) {
    return(list(least = min(ends), most = max(ends), has_na = FALSE))
  }
  if (!is_gpu(i) && length(i) <= 1e4) {
    i <- unclass(i)
    return(list(
      least = min(i, Inf, na.rm = TRUE),
      most = max(i, -Inf, na.rm = TRUE),
      has_na = anyNA(i)
    ))
  }
  seen <- summarize(on_device, "RANGE")
  list(least = seen$first, most = seen$second, has_na = seen$saw_na || seen$saw_nan)
}

# What a subscript selects along a side of `x`: its `places`, which are NULL if there are none, and
# whether it `has_na`, if that is known. `most` is the last index that it may name.
resolve <- function(i, x, side, labels, most = side) {
  if (is.character(i)) {
    i <- match(i, labels, incomparables = c("", NA))
    decline_unless(!anyNA(i) || most == Inf)
  }
  if (length(i) == 0 && mode(i) %in% c("NULL", "numeric", "logical")) {
    return(list(has_na = FALSE))
  }
  check_operands(x, i)
  if (is.logical(i)) {
    mask <- as_mask(i, x, side)
    return(list(places = masked(mask, elementwise("unless_na", mask, counter(x, side)))))
  }
  resolve_numbers(i, x, side, most)
}

resolve_numbers <- function(i, x, side, most) {
  decline_unless(is.numeric(i))
  # Whole numbers need no doubles on the device.
  if (!is_gpu(i) && is.double(i) && isTRUE(max(abs(i)) < 2^31)) {
    i <- as.integer(i)
  }
  on_device <- lift(i, x)
  bounds <- bounds_of(i, on_device)
  if (bounds$least <= -1) {
    # Along a side of an array, R takes a number past the integers for NA.
    decline_unless(bounds$most < 1, !bounds$has_na, -bounds$least < max(2^31, side + 1))
    return(list(places = all_but(i, x, side), has_na = FALSE))
  }
  decline_unless(bounds$most < most + 1)
  side <- max(side, if (is.finite(most)) trunc(bounds$most))
  places <- elementwise("place_of", on_device, side)
  if (bounds$least < 1) {
    places <- masked(elementwise(">=", on_device, 1L), places)
  }
  list(places = places, has_na = bounds$has_na, side = side)
}

as_mask <- function(i, x, side) {
  decline_unless(length(i) <= side)
  recycle(lift(i, x), side)
}

# The `values` where `mask` is TRUE or NA.
masked <- function(mask, values) compact(elementwise("|", mask, elementwise("is.na", mask)), values)

all_but <- function(i, x, side) {
  if (is_gpu(i) || length(i) > 8) {
    dropped <- invert(elementwise("place_of", elementwise("unary-", lift(i, x)), side), side)
    return(compact(elementwise("unary!", elementwise("is_place", dropped)), counter(x, side)))
  }
  dropped <- sort(setdiff(trunc(-unclass(i)), 0))
  dropped <- dropped[dropped <= side]
  if (length(dropped) < side) {
    skip <- \(places, index) elementwise("skip", places, index - 1)
    Reduce(skip, dropped, counter(x, side - length(dropped)))
  }
}

is_matrix_subscript <- function(i, x) is.matrix(i) && !is.logical(i) && ncol(i) == length(dim(x))

# The same for a subscript of the array as one vector.
resolve_whole <- function(i, x, most) {
  if (!is_matrix_subscript(i, x)) {
    return(resolve(i, x, length(x), names(x), most))
  }
  decline_unless(is.numeric(i))
  on_device <- lift(i, x)
  strides <- strides_of(dim(x))
  whole <- list(places = 0, has_na = FALSE)
  for (d in seq_along(strides)) {
    column <- take(on_device, elementwise("advance", (d - 1) * nrow(i), counter(x, nrow(i)), 1))
    bounds <- bounds_of(column)
    decline_unless(bounds$least >= 1, bounds$most < dim(x)[d] + 1)
    along <- elementwise("place_of", column, dim(x)[d])
    whole$places <- elementwise("advance", whole$places, along, strides[d])
    whole$has_na <- whole$has_na || bounds$has_na
  }
  whole
}

# For each dimension, what resolve() gives and its `count`. One that was left out has no `places`.
resolve_each <- function(x, subscripts) {
  decline_unless(length(subscripts) == length(dim(x)), length(subscripts) > 1)
  lapply(seq_along(subscripts), function(d) {
    if (is_everything(subscripts[[d]])) {
      return(list(count = dim(x)[d], has_na = FALSE))
    }
    along <- resolve(subscripts[[d]], x, dim(x)[d], dimnames(x)[[d]])
    c(along, count = length(along$places))
  })
}
