# Assignment to a part. The result is a new lazy array that takes each value from the old one or
# from `value`. A small part of a long array is written at once, as src/array/journal.h describes.

#' @export
`[<-.gpu_array` <- function(x, ..., value) {
  subscripts <- read_subscripts(...)
  # In a direct call, the value need not be named.
  is_named <- !missing(value)
  arguments <- c(subscripts, if (is_named) list(value = value))
  device_or(otherwise = index_on_host("[<-", x, arguments, NextMethod()), {
    check_operands(x)
    decline_unless(is_named || length(subscripts) > 0)
    new <- if (is_named) value else subscripts[[length(subscripts)]]
    if (!is_named) {
      subscripts[[length(subscripts)]] <- NULL
    }
    if (length(subscripts) == 0) {
      subscripts <- list(everything)
    }
    check_operands(x, new)
    dressed(with_part(x, subscripts, new), others = attributes(x))
  })
}

with_part <- function(x, subscripts, value) {
  places <- few_places(x, subscripts)
  if (length(places) > 0 && length(places) %% length(value) == 0 && !anyDuplicated(places)) {
    .Call(C_update_array, x, places, value)
  } else if (length(subscripts) == 1) {
    with_vector_part(x, subscripts[[1]], value)
  } else {
    with_array_part(x, subscripts, value)
  }
}

# The places that plain numbers name, if they are few and all within `x`; otherwise NULL.
few_places <- function(x, subscripts) {
  sides <- if (length(subscripts) == 1) length(x) else dim(x)
  if (length(sides) != length(subscripts)) {
    return(NULL)
  }
  # With more, R's work on them would take longer than a GPU's pass over `x`.
  most <- min(length(x) / 32, 2^14)
  strides <- strides_of(sides)
  places <- 0
  for (d in seq_along(sides)) {
    i <- if (is_everything(subscripts[[d]])) seq_len(sides[d]) else subscripts[[d]]
    if (length(i) > most / length(places) || !is_within(i, sides[d])) {
      return(NULL)
    }
    places <- rep(places, length(i)) + rep((trunc(i) - 1) * strides[d], each = length(places))
  }
  places
}

is_within <- function(i, side) {
  is.numeric(i) && !is.object(i) && !is.matrix(i) && isTRUE(all(i >= 1 & i <= side))
}

# `x`, but with `value` wherever `sources` has a place in it.
overlay <- function(x, sources, value) {
  if (length(value) > 1) {
    value <- take(lift(value, x, as_value = TRUE), elementwise("wrap", sources, length(value)))
  }
  elementwise("ifelse", elementwise("is_place", sources), value, x)
}

# R has its own warnings and errors for the rest.
check_replacement <- function(along, count, value) {
  if (length(value) == 1) {
    return()
  }
  decline_unless(count %% length(value) == 0)
  for (one in along) {
    has_na <- one$has_na
    if (is.null(has_na)) {
      has_na <- !is.null(one$places) &&
        summarize(elementwise("is_place", one$places), "RANGE")$first == 0
    }
    decline_unless(!has_na)
  }
}

unchanged <- function(x, value) elementwise("ifelse", FALSE, value, x, length = length(x))

with_vector_part <- function(x, i, value) {
  if (is_everything(i)) {
    i <- TRUE
  }
  if (is.logical(i) && length(i) > 0 && length(value) == 1) {
    return(elementwise("ifelse", elementwise("is_true", as_mask(i, x, length(x))), value, x))
  }
  # Only a vector with no attributes to lengthen may grow.
  can_grow <- all(names(attributes(x)) == "class")
  whole <- resolve_whole(i, x, if (can_grow) 2^52 else length(x))
  if (is.null(whole$places)) {
    return(unchanged(x, value))
  }
  check_replacement(list(whole), length(whole$places), value)
  size <- max(length(x), whole$side)
  overlay(if (size > length(x)) take(x, counter(x, size)) else x, invert(whole$places, size), value)
}

with_array_part <- function(x, subscripts, value) {
  along <- resolve_each(x, subscripts)
  counts <- vapply(along, `[[`, 0, "count")
  check_replacement(along, prod(counts), value)
  if (any(counts == 0)) {
    return(unchanged(x, value))
  }
  tables <- Map(\(one, side) if (!is.null(one$places)) invert(one$places, side), along, dim(x))
  overlay(x, walk_sides(x, dim(x), strides_of(counts), tables), value)
}
