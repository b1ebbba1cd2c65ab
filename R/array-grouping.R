# Counts and sums by group.

# max() dispatches on its first argument.
tabulate_method <- function(bin, nbins = max(bin, 1L, na.rm = TRUE)) {
  is_given <- !missing(nbins)
  device_or(otherwise = if (is_given) base::tabulate(bin, nbins) else base::tabulate(bin), {
    check_operands(bin)
    decline_unless(is.numeric(bin))
    whole <- bin
    if (is.double(bin)) {
      # R warns of numbers that no integer can hold.
      bounds <- bounds_of(bin)
      decline_unless(bounds$least > -2^31, bounds$most < 2^31)
      whole <- as_indices(elementwise("place_of", bin, max(1, trunc(bounds$most))), 1)
    }
    decline_unless(is.numeric(nbins), is_count(trunc(nbins)))
    dressed(.Call(C_tabulate_array, whole, nbins))
  })
}

#' @export
rowsum.gpu_array <- function(x, group, reorder = TRUE,
                             na.rm = FALSE, ...) { # nolint: object_name_linter.
  device_or(otherwise = rowsum(unclass(x), for_r(group), reorder, na.rm, ...), {
    check_operands(x)
    decline_unless(
      is.numeric(x), length(dim(x)) %in% c(0, 2), is_flag(reorder), is_flag(na.rm),
      length(group) == NROW(x), is.null(dim(group))
    )
    sets <- sets_of(group, x)
    sums <- dressed(
      .Call(C_sum_array_rows, x, sets$rows, sets$starts, na.rm),
      dim = c(length(sets$labels), NCOL(x)), dimnames = list(sets$labels, colnames(x))
    )
    if (reorder) sums else sums[order(dressed(sets$first_rows)), , drop = FALSE]
  })
}

# The `rows` in order of group; and for each group, where in that order it `starts`, its label and
# its first row. All but the labels are on the device of `like`.
sets_of <- function(group, like) {
  if (is.character(group) && !is.object(group)) group <- factor(group, exclude = NA_character_)
  labels <- if (is.factor(group)) levels(group)
  sorted <- sort_stably(lift(if (is.factor(group)) unclass(group) else group, like))
  places <- counter(like, length(group))
  before <- take(sorted$values, elementwise("advance", places, 1, -1))
  starts <- masked(elementwise("!=", sorted$values, before), places)
  distinct <- as_host(take(sorted$values, starts))
  # R warns of them.
  decline_unless(!anyNA(distinct))
  list(
    rows = sorted$indices,
    starts = as_indices(starts, length(group)),
    labels = if (is.null(labels)) as.character(distinct) else labels[distinct],
    first_rows = take(sorted$indices, starts)
  )
}
