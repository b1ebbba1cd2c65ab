# Indexing. It only works out places, so it is lazy where the length of the result is known.

#' @export
`[.gpu_array` <- function(x, ..., drop = TRUE) {
  subscripts <- read_subscripts(...)
  # One value is read on its own, and is plain.
  offset <- single_offset(x, subscripts)
  if (!is.null(offset) && all(isTRUE(drop), is.null(dimnames(x)), is_bare(x))) {
    return(if (length(subscripts) == 1) .subset(x, offset) else .subset2(x, offset))
  }
  device_or(otherwise = index_on_host("[", x, c(subscripts, drop = list(drop)), NextMethod()), {
    check_operands(x)
    decline_unless(is_flag(drop), length(dim(x)) != 1)
    part <- if (length(subscripts) == 1) {
      vector_part(x, subscripts[[1]])
    } else {
      array_part(x, subscripts, drop)
    }
    if (length(part) == 1 && !any(vapply(subscripts, is_gpu, NA))) as_host(part) else part
  })
}

no_values <- function(x) vector(typeof(x), 0)

vector_part <- function(x, i) {
  if (is_everything(i)) {
    return(x)
  }
  values <- if (is.logical(i) && length(i) > 0) {
    mask <- as_mask(i, x, length(x))
    masked(mask, elementwise("ifelse", mask, x, x))
  } else {
    places <- resolve_whole(i, x, Inf)$places
    if (!is.null(places)) take(x, places)
  }
  labelled <- if (!is.null(names(x))) structure(raw(length(x)), names = names(x), dim = dim(x))
  dressed(
    if (is.null(values)) no_values(x) else values,
    names = if (!is.null(labelled)) names(labelled[as_host(i)])
  )
}

array_part <- function(x, subscripts, drop) {
  along <- resolve_each(x, subscripts)
  sides <- vapply(along, `[[`, 0, "count")
  values <- if (all(sides > 0)) {
    take(x, walk_sides(x, sides, strides_of(dim(x)), lapply(along, `[[`, "places")))
  } else {
    no_values(x)
  }
  labels <- dimnames(x)
  for (d in which(lengths(labels) > 0 & !vapply(subscripts, is_everything, NA))) {
    i <- subscripts[[d]]
    labels[[d]] <- if (is.character(i)) as.vector(i) else labels[[d]][as.vector(as_host(i))]
  }
  attributes(values) <- list(dim = sides, dimnames = labels)
  renew_class(if (drop) drop(values) else values)
}
