#' Granger's test for each ordered pair of columns
#'
#' Tests whether the past of one series, the cause, helps to predict another, the effect, beyond
#' what the effect's own past does. It is the F test that [anova()] gives for two [lm()] fits of the
#' effect with an intercept: on its own last `lag` values, and on those and the cause's.
#'
#' Each series' past is made orthonormal once, and one matrix product then serves all pairs, in
#' blocks that fit in `anygpu.memory_limit`. A pair for which that would lose digits, because its
#' series are nearly alike or one predicts the other almost exactly, is fitted again from the data.
#' So accuracy is like that of QR, also for random walks far from zero. The host works out p-values.
#'
#' As in `lm()`, an aliased lag is dropped and the degrees of freedom follow. A lag is aliased if
#' the others explain all but 1e-7 of its spread, or 1e-5 in single precision.
#'
#' A test is `NA` if the cause adds no lag that is not aliased, as on the diagonal; if the effect
#' follows exactly from its own past, as a constant or a straight line does; or if a value that it
#' uses is missing or infinite.
#'
#' @param x A numeric matrix or data frame, plain or on a device, with a column for each series and
#'   rows in order of time. A device array of singles is worked on in single precision.
#' @param lag A whole number: how many past values of each series to use. `x` needs at least
#'   `3 * lag + 2` rows.
#' @returns A list of plain square matrices, in which **the row is the cause and the column is the
#'   effect**: `p.value[i, j]` is small if `x[, i]` helps to predict `x[, j]`.
#'   * `statistic`: F.
#'   * `df1`, `df2`: its degrees of freedom, usually `lag` and `nrow(x) - 3 * lag - 1`.
#'   * `p.value`: not adjusted for the number of tests; see [p.adjust()].
#' @references Granger, C. W. J. (1969). Investigating causal relations by econometric models and
#'   cross-spectral methods. *Econometrica* 37, 424-438.
#' @seealso [gpu_mi()], [gpu_ttest()].
#' @examples
#' returns <- diff(log(EuStockMarkets))
#' round(gpu_granger(returns, lag = 2)$p.value, 3)
#' @export
gpu_granger <- function(x, lag = 1) {
  x <- as_data_matrix(x, "x")
  check_argument(is_count(lag), "lag", "a whole number, 1 or more")
  check_argument(
    nrow(x) >= 3 * lag + 2, "x",
    paste("of at least", 3 * lag + 2, "rows for a `lag` of", paste0(lag, ","), "not", nrow(x))
  )
  blocks <- column_blocks(x, 8 * (lag + 1) * nrow(x), 5 * (lag + 1)^2 + 8)
  tests <- for_pairs(
    x, blocks, c("statistic", "df1", "df2", "p.value"), \(columns) own_fits(x, columns, lag),
    \(cause, effect) granger_tile(x, cause, effect, lag), "Granger tests"
  )
  labels <- list(cause = colnames(x), effect = colnames(x))
  for (name in names(tests)) dimnames(tests[[name]]) <- labels
  tests
}

# A list of the series as they were each of `steps` ago, at the times that have `lag` before them.
lagged <- function(series, steps, lag) {
  # A power of two changes no digit and no test, and keeps squares from leaving the type's range.
  unit <- 2^-ceiling(log2(as_host(colMeans(abs(series), na.rm = TRUE))))
  series <- gpu_sync(series * by_column(ifelse(is.finite(log(unit)), unit, 1), series))
  lapply(steps, function(step) {
    rows <- (lag + 1 - step):(nrow(series) - step)
    window <- series[rows, , drop = FALSE]
    # Near values subtract exactly, so an offset costs no digits, and a constant becomes zero.
    gpu_sync(window - by_column(as_host(series[rows[1], ]), window))
  })
}

# Gram-Schmidt with an intercept, for many regressions at once: each has one column in each of the
# `terms`, and the last term is the response. This gives the orthonormal `basis`, with zeros where a
# term is aliased; whether each `is_kept`; the response's `effects` along each of the others; and
# the size of its `residual`.
fit_columns <- function(terms) {
  norms <- \(v) sqrt(as_host(colSums(v * v)))
  centred <- \(v) gpu_sync(v - by_column(colMeans(v), v))
  tolerance <- if (is_single(terms[[1]])) 1e-5 else 1e-7
  basis <- list()
  is_kept <- matrix(FALSE, ncol(terms[[1]]), length(terms))
  for (k in seq_along(terms)) {
    v <- centred(terms[[k]])
    spread <- norms(v)
    first <- remove_parts(v, basis)
    # A second round removes what rounding left of the first.
    v <- centred(remove_parts(first$rest, basis)$rest)
    size <- norms(v)
    # A response has no coefficient to blow up, so it is kept until only rounding is left.
    is_kept[, k] <- size > spread * if (k < length(terms)) tolerance else 32 * rounding_unit(v)
    basis[[k]] <- gpu_sync(v * by_column(ifelse(is_kept[, k], 1 / size, 0), v))
  }
  list(basis = basis, is_kept = is_kept, effects = first$parts, residual = size)
}

remove_parts <- function(v, basis) {
  parts <- list()
  for (q in basis) {
    part <- colSums(q * v)
    v <- gpu_sync(v - q * by_column(part, q))
    parts <- c(parts, list(part))
  }
  list(rest = v, parts = parts)
}

# The autoregression of each of these columns.
own_fits <- function(x, columns, lag) {
  fit <- fit_columns(lagged(load_columns(x, columns), c(seq_len(lag), 0), lag))
  past <- seq_len(lag)
  list(
    columns = columns,
    past = do.call(cbind, fit$basis[past]),
    past_and_residual = do.call(cbind, fit$basis),
    rank = rowSums(fit$is_kept[, past, drop = FALSE]),
    is_open = fit$is_kept[, lag + 1] %in% TRUE
  )
}

granger_tile <- function(x, cause, effect, lag) {
  widths <- c(length(cause$columns), length(effect$columns))
  i <- rep.int(seq_len(widths[1]), widths[2])
  j <- rep(seq_len(widths[2]), each = widths[1])
  df1 <- cause$rank[i]
  is_test <- (df1 > 0 & effect$is_open[j] & cause$columns[i] != effect$columns[j]) %in% TRUE
  ratio <- explained_ratio(pair_products(cause$past, effect$past_and_residual, widths), lag)
  doubtful <- which(is_test & is.na(ratio))
  for (part in column_blocks(x, 8 * (lag + 1) * nrow(x), count = length(doubtful))) {
    pairs <- doubtful[part]
    again <- fit_pairs(x, cause$columns[i[pairs]], effect$columns[j[pairs]], lag)
    ratio[pairs] <- again$ratio
    df1[pairs] <- again$df1
  }
  df1[!is_test | df1 == 0] <- NA
  df2 <- nrow(x) - lag - 1 - effect$rank[j] - df1
  statistic <- replace(ratio * df2 / df1, is.na(df1), NA)
  p <- stats::pf(statistic, df1, df2, lower.tail = FALSE)
  list(statistic = statistic, df1 = df1, df2 = df2, p.value = p)
}

# For each pair, the squares that the cause explains over those that are left; NA where rounding may
# have spoiled it. A row of `products` holds [C b], the inner products of the cause's basis with the
# effect's and with its unit residual. The share explained is b'z, where (I - CC') z = b.
explained_ratio <- function(products, lag) {
  layer <- \(x, k) x[, (k - 1) * lag + seq_len(lag), drop = FALSE]
  less_outer <- function(x, u, v) {
    rows <- rep(seq_len(lag), ncol(v))
    gpu_sync(x - u[, rows, drop = FALSE] * v[, rep(seq_len(ncol(v)), each = lag), drop = FALSE])
  }
  b <- gpu_sync(layer(products, lag + 1))
  gram <- products[, seq_len(lag^2), drop = FALSE]
  gram <- gpu_sync(gram * 0 + by_column(c(diag(lag)), gram))
  for (k in seq_len(lag)) {
    cosines <- gpu_sync(layer(products, k))
    gram <- less_outer(gram, cosines, cosines)
  }
  # Gauss-Jordan elimination, which drops each column of the system as it is done.
  system <- cbind(gram, b)
  for (k in seq_len(lag)) {
    pivot <- gpu_sync(system[, k, drop = FALSE])
    least <- if (k == 1) pivot else gpu_sync(pmin(least, pivot))
    first <- layer(system, 1)
    multipliers <- gpu_sync((first - by_column(diag(lag)[, k], first)) / dressed(pivot))
    row <- gpu_sync(system[, k + lag * seq_len(lag + 1 - k), drop = FALSE])
    system <- less_outer(system[, (lag + 1):ncol(system), drop = FALSE], multipliers, row)
  }
  share <- rowSums(b * system)
  # Rounding in the products moves the share by about |z|^2 units. These limits leave eleven digits
  # of a double's, and five of a single's.
  limit <- if (is_single(products)) 1e-2 else 1e-5
  is_sound <- dressed(least) > limit & share * (1 - share) > limit * rowSums(system * system)
  as_host(ifelse(is_sound, share / (1 - share), NaN))
}

# The same ratio and its degrees of freedom, from the data of each cause with its effect.
fit_pairs <- function(x, causes, effects, lag) {
  past <- seq_len(lag)
  own <- lagged(load_columns(x, effects), c(past, 0), lag)
  fit <- fit_columns(c(own[past], lagged(load_columns(x, causes), past, lag), own[lag + 1]))
  list(
    ratio = rowSums(do.call(cbind, as_host(fit$effects[lag + past]))^2) / fit$residual^2,
    df1 = rowSums(fit$is_kept[, lag + past, drop = FALSE])
  )
}
