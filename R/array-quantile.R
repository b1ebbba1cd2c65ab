# Medians and quantiles. The device selects the few order statistics on which they depend.

# How many values of `x` are `present` and `missing`, and a function that gives those `at` some
# ranks among the present.
order_statistics <- function(x) {
  survey <- .Call(C_survey_array, x)
  at <- function(ranks) {
    distinct <- sort(unique(as.double(ranks)))
    values <- .Call(C_select_array, x, survey, distinct)
    # There are too many to select.
    if (is.null(values)) {
      values <- as_host(dressed(sort_stably(x, indices = FALSE)$values)[distinct])
    }
    as.vector(values, typeof(x))[match(ranks, distinct)]
  }
  list(present = length(x) - survey[[1]], missing = survey[[1]], at = at)
}

#' @importFrom stats median
#' @export
median.gpu_array <- function(x, na.rm = FALSE, ...) { # nolint: object_name_linter.
  device_or(otherwise = NextMethod(), {
    decline_unless(is_flag(na.rm), length(dim(x)) != 1)
    found <- order_statistics(x)
    middle <- (found$present + 1) / 2
    if (found$present == 0 || (found$missing > 0 && !na.rm)) {
      as.vector(NA, typeof(x))
    } else {
      median(found$at(unique(c(floor(middle), ceiling(middle)))))
    }
  })
}

#' @importFrom stats quantile
#' @export
quantile.gpu_array <- function(x, probs = seq(0, 1, 0.25),
                               na.rm = FALSE, # nolint: object_name_linter.
                               names = TRUE, type = 7, ...) {
  device_or(otherwise = NextMethod(), {
    decline_unless(
      is_flag(na.rm), is_count(type), type <= 9, length(dim(x)) != 1,
      is.numeric(probs), length(probs) > 0, all(probs >= 0 & probs <= 1),
      ...length() == 0 || identical(...names(), "digits")
    )
    probs <- as.vector(as_host(probs))
    found <- order_statistics(x)
    decline_unless(found$present > 0, na.rm || found$missing == 0)
    values <- quantiles_of(found, probs, type)
    structure(values, names = base::names(quantile(0, probs, names = names, ...)))
  })
}

quantiles_of <- function(found, probs, type) {
  n <- found$present
  spot <- if (type <= 3) stepped_spot(n, probs, type) else sloped_spot(n, probs, type)
  ranks <- c(spot$rank + (spot$share == 1), spot$rank + (spot$share > 0))
  ends <- matrix(found$at(pmin(pmax(ranks, 1), n)), ncol = 2)
  low <- ends[, 1]
  high <- ends[, 2]
  # Which types give doubles even where they mix no integers depends on the version of R.
  if (is.double(quantile(0L, 0, type = type))) low <- as.double(low)
  mixed <- (1 - spot$share) * low + spot$share * high
  ifelse(low == high, low, mixed)
}

# A quantile's spot is a `rank`, and the `share` of the way from it to the next. The definitions are
# those of Hyndman and Fan (1996).

rounding_slack <- 4 * .Machine$double.eps

stepped_spot <- function(n, probs, type) {
  spot <- n * probs - (type == 3) / 2
  rank <- floor(spot)
  is_past <- spot > rank
  # Versions of R differ on whether a step that is missed only by rounding has been reached.
  decline_unless(!any(is_past & abs(spot - round(spot)) <= 2 * rounding_slack * pmax(spot, 1)))
  on_step <- switch(type, 0, 0.5, rank %% 2)
  list(rank = rank, share = ifelse(is_past, 1, on_step))
}

sloped_spot <- function(n, probs, type) {
  alpha <- c(0, 1 / 2, 0, 1, 1 / 3, 3 / 8)[type - 3]
  beta <- if (type == 4) 1 else alpha
  slack <- if (type == 7) 0 else rounding_slack
  spot <- alpha + probs * (n + 1 - alpha - beta)
  rank <- floor(spot + slack)
  list(rank = rank, share = ifelse(spot - rank < slack, 0, spot - rank))
}
