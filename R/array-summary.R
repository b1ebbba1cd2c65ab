# Reductions, and running results.

# Each device array is replaced by a few plain values that give the same answer. So types, other
# arguments and warnings are R's own.
#' @export
Summary.gpu_array <- function(..., na.rm = FALSE) { # nolint: object_name_linter.
  if (...length() == 1) {
    few <- .Call(C_stand_in, .Generic, ..1, na.rm, FALSE)
    return(.Primitive(.Generic)(if (is.null(few)) unclassed(..1) else few, na.rm = na.rm))
  }
  name <- .Generic
  arguments <- list(...)
  stand_ins <- lapply(arguments, function(x) {
    if (!inherits(x, "gpu_array")) {
      return(x)
    }
    few <- .Call(C_stand_in, name, x, na.rm, isTRUE(arguments[["finite"]]))
    if (is.null(few)) unclassed(x) else few
  })
  # Classes before ours have had their turn.
  stand_ins[[1]] <- unclass(stand_ins[[1]])
  do.call(name, c(stand_ins, na.rm = list(na.rm)), quote = TRUE)
}

#' @export
anyNA.gpu_array <- function(x, recursive = FALSE) {
  device_or(summarize(elementwise("is.na", x), "RANGE")$second == 1, NextMethod())
}

#' @export
mean.gpu_array <- function(x, trim = 0, na.rm = FALSE, ...) { # nolint: object_name_linter.
  result <- if (identical(trim, 0)) .Call(C_mean_of_array, x, isTRUE(na.rm))
  if (!is.null(result)) {
    return(result)
  }
  x <- for_r(x)
  renew_class(NextMethod())
}

var_method <- function(x, y = NULL, na.rm = FALSE, use) { # nolint: object_name_linter.
  is_usual <- is.null(y) && missing(use) && is.null(dim(x))
  result <- if (is_usual) .Call(C_variance_of_array, x, na.rm)
  if (!is.null(result)) {
    return(result)
  }
  if (missing(use)) use <- if (na.rm) "na.or.complete" else "everything"
  device_or(
    relation(x, y, chosen(use, uses), "pearson", scales = FALSE),
    stats::var(x, for_r(y), na.rm, use)
  )
}

sd_method <- function(x, na.rm = FALSE) { # nolint: object_name_linter.
  variance <- .Call(C_variance_of_array, x, na.rm)
  if (is.null(variance)) stats::sd(for_r(x), na.rm) else sqrt(variance)
}

which_method <- function(x, arr.ind = FALSE, useNames = TRUE) { # nolint: object_name_linter.
  device_or(otherwise = base::which(x, arr.ind, useNames), {
    decline_unless(is.logical(x), isFALSE(arr.ind))
    found <- compact(x, as_indices(counter(x, length(x)), length(x)))
    if (is.null(found)) {
      found <- integer()
    }
    dressed(found, names = if (!is.null(names(x))) names(x)[as_host(found)])
  })
}

which_extreme_method <- function(name) {
  own <- match.fun(name)
  function(x) {
    device_or(otherwise = own(x), {
      place <- summarize(if (name == "which.min") elementwise("unary-", x) else x, "LARGEST")$count
      if (place <= .Machine$integer.max) {
        place <- as.integer(place)
      }
      if (place == 0) integer() else structure(place, names = names(x)[place])
    })
  }
}

margin_method <- function(name) {
  own <- match.fun(name)
  of_rows <- startsWith(name, "row")
  means <- endsWith(name, "Means")
  function(x, na.rm = FALSE, dims = 1, ...) { # nolint: object_name_linter.
    values <- if (...length() == 0) .Call(C_sum_margin, x, dims, of_rows, means, na.rm)
    if (is.null(values)) {
      return(renew_class(own(for_r(x), na.rm, dims, ...)))
    }
    kept <- if (of_rows) seq_len(dims) else -seq_len(dims)
    if (length(dim(x)[kept]) > 1) {
      dressed(values, dim = dim(x)[kept], dimnames = dimnames(x)[kept])
    } else {
      dressed(values, names = dimnames(x)[kept][[1]])
    }
  }
}

cumulate <- function(name, x) {
  reduction <- switch(name, cumsum = "SUM", cumprod = "PRODUCT", "RANGE")
  running <- \(x) .Call(C_cumulate_array, x, reduction, name == "cummax")
  if (name != "cumsum" || is.double(x)) {
    return(running(x))
  }
  if (is.complex(x)) by_parts(x, running) else stop_at_overflow(running(x), x)
}

# R gives NA from the first overflow on, even if the sum comes back into range.
stop_at_overflow <- function(sums, x) {
  seen <- summarize(elementwise("is.na", sums), "LARGEST")
  if (seen$first == 0 || is.na(.subset2(x, seen$count))) {
    return(sums)
  }
  warning("integer overflow in 'cumsum'; use 'cumsum(as.numeric(.))'", call. = FALSE, domain = "R")
  take(take(sums, counter(x, seen$count)), counter(x, length(x)))
}
