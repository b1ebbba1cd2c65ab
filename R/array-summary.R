# Reductions, and running results.

# Each device array is replaced by a few plain values that give the same answer. So types, other
# arguments and warnings are R's own.
#' @export
Summary.gpu_array <- function(..., na.rm = FALSE) { # nolint: object_name_linter.
  name <- .Generic
  arguments <- list(...)
  only_finite <- name == "range" && isTRUE(arguments[["finite"]])
  stand_ins <- lapply(arguments, function(x) {
    if (!inherits(x, "gpu_array")) {
      x
    } else {
      device_or(stand_in(x, name, na.rm, only_finite), unclass(x))
    }
  })
  # Classes before ours have had their turn.
  stand_ins[[1]] <- unclass(stand_ins[[1]])
  do.call(name, c(stand_ins, na.rm = list(na.rm)), quote = TRUE)
}

stand_in <- function(x, name, skips_missing, only_finite) {
  decline_unless(is_flag(skips_missing))
  if (name %in% c("sum", "prod")) {
    total <- total_of(x, name, skips_missing)
    # `na.rm` would remove the NaN that Inf - Inf gives, though it was not in the data.
    decline_unless(!skips_missing || !is.nan(total))
    return(total)
  }
  type <- typeof(x)
  if (name %in% c("any", "all")) x <- elementwise("as_logical", x)
  if (only_finite) x <- elementwise("ifelse", elementwise("is.finite", x), x, NA)
  seen <- summarize(x, "RANGE")
  ends <- if (seen$count > 0) c(seen$first, seen$second)
  as.vector(c(ends, logical(), if (is_spoilt(seen, FALSE)) missing_value(seen)), type)
}

total_of <- function(x, name, skips_missing) {
  if (name == "sum" && is.complex(x)) {
    return(complex_summary(x, skips_missing, \(part) total_of(part, name, FALSE)))
  }
  seen <- summarize(x, if (name == "sum") "SUM" else "PRODUCT")
  total <- if (is_spoilt(seen, skips_missing)) missing_value(seen) else seen$first
  if (is.double(x) || isTRUE(abs(total) > .Machine$integer.max)) total else as.integer(total)
}

is_spoilt <- function(seen, skips_missing) !skips_missing && (seen$saw_na || seen$saw_nan)

missing_value <- function(seen) if (seen$saw_na) NA_real_ else NaN

complex_summary <- function(z, skips_missing, f) {
  if (skips_missing) {
    z <- compact(elementwise("unary!", elementwise("is.na", z)), z)
  }
  complex(real = f(elementwise("Re", z)), imaginary = f(elementwise("Im", z)))
}

#' @export
anyNA.gpu_array <- function(x, recursive = FALSE) {
  device_or(summarize(elementwise("is.na", x), "RANGE")$second == 1, NextMethod())
}

#' @export
mean.gpu_array <- function(x, trim = 0, na.rm = FALSE, ...) { # nolint: object_name_linter.
  device_or(otherwise = NextMethod(), {
    decline_unless(identical(trim, 0))
    average <- function(x) {
      seen <- summarize(x, "SUM")
      if (is_spoilt(seen, isTRUE(na.rm))) missing_value(seen) else mean_of(x, seen)
    }
    if (is.complex(x)) complex_summary(x, isTRUE(na.rm), average) else average(x)
  })
}

mean_of <- function(x, seen) if (is.double(x)) seen$second else seen$first / seen$count

# Of deviations from the mean, since a sum of squares would cancel.
variance <- function(x, skips_missing) {
  decline_unless(is_flag(skips_missing))
  seen <- summarize(x, "SUM")
  if (seen$count < 2 || is_spoilt(seen, skips_missing)) {
    return(NA_real_)
  }
  centre <- mean_of(x, seen)
  if (!is.finite(centre)) {
    decline()
  }
  summarize(elementwise("square", elementwise("-", x, centre)), "SUM")$first / (seen$count - 1)
}

var_method <- function(x, y = NULL, na.rm = FALSE, use) { # nolint: object_name_linter.
  is_usual <- is.null(y) && missing(use) && is.null(dim(x))
  device_or(
    if (is_usual) variance(x, na.rm) else decline(),
    if (missing(use)) stats::var(x, y, na.rm) else stats::var(x, y, na.rm, use)
  )
}

sd_method <- function(x, na.rm = FALSE) { # nolint: object_name_linter.
  device_or(sqrt(variance(x, na.rm)), stats::sd(x, na.rm))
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
  function(x, na.rm = FALSE, dims = 1, ...) { # nolint: object_name_linter.
    device_or(otherwise = own(x, na.rm, dims, ...), {
      sides <- dim(x)
      decline_unless(is_flag(na.rm), is_count(dims), dims < length(sides), ...length() == 0)
      first <- seq_len(dims)
      sums <- \(x) {
        .Call(C_sum_margin, x, prod(sides[first]), of_rows, endsWith(name, "Means"), na.rm)
      }
      values <- if (is.complex(x)) by_parts(x, sums) else sums(x)
      kept <- if (of_rows) first else -first
      if (length(sides[kept]) > 1) {
        dressed(values, dim = sides[kept], dimnames = dimnames(x)[kept])
      } else {
        dressed(values, names = dimnames(x)[kept][[1]])
      }
    })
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
