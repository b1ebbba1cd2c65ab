# Sorting, ordering and ranking. The sort is stable, so all three follow from it.

# A step that gives the sorted `values` and the indices that they came from, each only if asked.
sort_stably <- function(x, decreasing = FALSE, na_last = TRUE, values = TRUE, indices = TRUE) {
  decline_unless(is_flag(decreasing), is.logical(na_last), length(na_last) == 1)
  sorted <- .Call(C_sort_array, x, decreasing, na_last, values, indices)
  list(values = sorted[[1]], indices = sorted[[2]])
}

is_stable_method <- function(method) identical(method, "auto") || identical(method, "radix")

#' @export
sort.gpu_array <- function(x, decreasing = FALSE, na.last = NA, ...) { # nolint: object_name_linter.
  if (!is_bare(x)) {
    return(NextMethod())
  }
  # R would sort an object through order(), and pass over `partial` and `index.return`.
  device_or(otherwise = sort(unclass(x), decreasing, na.last, ...), {
    decline_unless(
      length(dim(x)) != 1,
      ...length() == 0 || identical(...names(), "method") && is_stable_method(..1)
    )
    sorted <- sort_stably(x, decreasing, na.last, indices = !is.null(names(x)))
    dressed(sorted$values, names = names(x)[as_host(sorted$indices)])
  })
}

order_method <- function(..., na.last = TRUE, decreasing = FALSE, # nolint: object_name_linter.
                         method = c("auto", "shell", "radix")) {
  is_usual <- ...length() == 1 && is_gpu(..1) && (missing(method) || is_stable_method(method))
  own <- \() base::order(..., na.last = na.last, decreasing = decreasing, method = method)
  if (!is_usual) {
    return(own())
  }
  device_or(dressed(sort_stably(..1, decreasing, na.last, values = FALSE)$indices), own())
}

# R's order() calls this on an object, and would compare one that is not numeric pair by pair.
#' @export
xtfrm.gpu_array <- function(x) xtfrm(unclassed(x))

# In the order of Ties in src/array/sort.h.
tie_rules <- c("average", "first", "last", "max", "min")

rank_method <- function(x, na.last = TRUE, ties.method) { # nolint: object_name_linter.
  ties <- if (missing(ties.method)) "average" else ties.method
  device_or(otherwise = base::rank(unclass(x), na.last, ties), {
    rule <- if (is.character(ties) && length(ties) == 1) pmatch(ties, tie_rules) else NA
    keeps_missing <- identical(na.last, "keep")
    decline_unless(!is.na(rule), keeps_missing || is.logical(na.last), length(na.last) == 1)
    ranks <- .Call(C_rank_array, x, rule - 1, if (keeps_missing) NA else na.last)
    ranks <- dressed(ranks, names = names(x))
    if (is.na(na.last)) ranks[!is.na(ranks)] else ranks
  })
}
