#' Mutual information of each pair of columns
#'
#' Estimates mutual information with the soft bins of Daub and others. The range of each column is
#' covered by `bins` B-splines with evenly spaced knots, and each value is shared among `order`
#' neighbouring bins by the heights of their splines. With `order = 1` that is an ordinary
#' histogram, whose bins include their left ends.
#'
#' The joint tables of all pairs come from one matrix product, in blocks that fit in
#' `anygpu.memory_limit`. The host works out p-values. A column that is constant, or has a missing
#' or infinite value, gives `NA`.
#'
#' @section P-values:
#' They test that two columns are independent, given that the rows are. The statistic is
#' `G = 2 * nrow(x) * log(2) * mi`. With many rows it is distributed as a weighted sum of
#' chi-squares, whose weights are the products of the two columns' eigenvalues of the covariance of
#' their bins, scaled by the bins' probabilities. The p-value is that of the shifted and scaled
#' chi-square with the same first three moments. For `order = 1` this is exactly the G test of the
#' table, without its empty rows and columns.
#'
#' That holds where all bins are well filled. This is the share of p-values under 0.05, and under
#' 0.001, among 31125 pairs of simulated independent columns with 10 bins:
#'
#' | Data | Rows | `order = 1` | `order = 2` | `order = 3` |
#' |---|---|---|---|---|
#' | Uniform | 200 | 0.26, 0.015 | 0.068, 0.0019 | 0.054, 0.0012 |
#' | Uniform | 1000 | 0.068, 0.0016 | 0.052, 0.0011 | 0.052, 0.0011 |
#' | Normal | 1000 | 0.023, 0.0003 | 0.007, 0.0001 | 0.004, 0.0001 |
#' | Exponential | 1000 | 0.0003, 0 | 0.001, 0 | 0.002, 0.0001 |
#' | Ranks | 200 | | | 0.057, 0.0013 |
#'
#' So long tails leave bins nearly empty, which makes p-values too large, and more rows do little to
#' help. To test such data, pass their ranks, `apply(x, 2, rank)`, which are uniform. For
#' `order = 1`, have at least `10 * bins^2` rows, or p-values may be far too small.
#'
#' @param x A numeric matrix or data frame, plain or on a device, with a row for each observation.
#'   A device array of singles is worked on in single precision.
#' @param bins A whole number, 2 or more: how many bins each column has.
#' @param order A whole number from 1 to `bins`: the order of the splines, one more than their
#'   degree.
#' @returns A list of plain symmetric matrices, with a row and a column for each column of `x`:
#'   * `mi`: the mutual information in bits. On the diagonal it is that of a column with a copy of
#'     itself, which is its entropy only for `order = 1`.
#'   * `statistic`: G.
#'   * `p.value`: not adjusted for the number of tests; see [p.adjust()]. The diagonal is `NA`.
#' @references Daub, C. O., Steuer, R., Selbig, J. and Kloska, S. (2004). Estimating mutual
#'   information using B-spline functions. *BMC Bioinformatics* 5, 118.
#' @seealso [gpu_granger()], [gpu_ttest()].
#' @examples
#' angle <- runif(500, 0, 2 * pi)
#' found <- gpu_mi(cbind(sine = sin(angle), cosine = cos(angle), noise = runif(500)))
#' round(found$mi, 3)
#' round(found$p.value, 3)
#' @export
gpu_mi <- function(x, bins = 10, order = min(3, bins)) {
  x <- as_data_matrix(x, "x")
  check_argument(nrow(x) >= 2, "x", paste("of at least 2 rows, not", nrow(x)))
  check_argument(is_count(bins) && bins >= 2, "bins", "a whole number, 2 or more")
  check_argument(is_count(order) && order <= bins, "order", "a whole number from 1 to `bins`")
  blocks <- column_blocks(x, 6 * bins * nrow(x), 4 * bins^2)
  prepare <- \(columns) soft_bins(x, columns, bins, order)
  for_pairs(x, blocks, c("mi", "statistic", "p.value"), prepare, mi_tile, "Mutual information",
    is_symmetric = TRUE
  )
}

# `extreme` is pmin() or pmax(), which takes the first half of the rows against the last.
column_extremes <- function(x, extreme) {
  while (nrow(x) > 1) {
    half <- seq_len(ceiling(nrow(x) / 2))
    x <- gpu_sync(extreme(x[half, , drop = FALSE], x[half + nrow(x) %/% 2L, , drop = FALSE]))
  }
  c(as_host(x))
}

# The height of each spline at each value, by de Boor's recursion: a matrix like `x` for each bin,
# side by side. A column with no finite range has NaN.
spline_weights <- function(x, bins, order) {
  least <- column_extremes(x, pmin)
  span <- column_extremes(x, pmax) - least
  least[!(span > 0 & is.finite(span))] <- NaN
  x <- gpu_sync(x - by_column(least, x))
  copies <- \(count) x[, rep(seq_len(ncol(x)), count), drop = FALSE]
  # The knots are in each column's own units, so that a value on an edge is not rounded across it.
  intervals <- bins - order + 1
  knots <- \(k) c(outer(span, pmin(pmax(k, 0), intervals))) / intervals
  u <- copies(intervals)
  ends <- c(knots(seq_len(intervals - 1)), rep(Inf, ncol(x)))
  is_inside <- u >= by_column(knots(seq_len(intervals) - 1), u) & u < by_column(ends, u)
  weights <- gpu_sync((u * 0 + 1) * is_inside)
  for (degree in seq_len(order - 1)) {
    # Each spline is shared between two of the next degree, by how far a value is along it.
    last <- seq_len(intervals + degree - 1)
    u <- copies(length(last))
    start <- knots(last - degree)
    upper <- gpu_sync(weights * (u - by_column(start, u)) / by_column(knots(last) - start, u))
    none <- gpu_sync(x * 0)
    weights <- gpu_sync(cbind(weights - upper, none) + cbind(none, upper))
  }
  weights
}

# Of these columns: each bin's `probability`, in one row; each weight's relative `excess` over that;
# and the sums of the first three powers of the eigenvalues that the null distribution is made of.
soft_bins <- function(x, columns, bins, order) {
  weights <- spline_weights(load_columns(x, columns), bins, order)
  probability <- gpu_sync(pmax(colMeans(weights), 0))
  p <- as_host(probability)
  # Less would overflow a single, and adds nothing that a double could show.
  inverse <- \(p) ifelse(p > 1e-30, 1 / p, 0)
  deviations <- \() weights - by_column(p, weights)
  scaled <- deviations() * by_column(sqrt(inverse(p) / nrow(x)), weights)
  list(
    columns = columns,
    probability = dressed(probability, dim = c(1, length(p))),
    powers = power_sums(dressed(scaled, dim = c(nrow(x), length(columns), bins))),
    excess = gpu_sync(deviations() * by_column(inverse(p), weights))
  )
}

# For each j, a row with the traces of the first three powers of crossprod(x[, j, ]).
power_sums <- function(x) {
  layers <- gpu_sync(aperm(x, c(1, 3, 2)))
  a <- gpu_batch_product(aperm(layers, c(2, 1, 3)), layers)
  inner <- \(a, b) as_host(colSums(a * b, dims = 2))
  cbind(inner(layers, layers), inner(a, a), inner(gpu_batch_product(a, a), a))
}

mi_tile <- function(left, right) {
  widths <- c(length(left$columns), length(right$columns))
  n <- nrow(left$excess)
  # A cell's probability is (1 + d) times what independence expects. Summed in this form, the terms
  # are all positive, so that weak dependence is not lost in the difference of large entropies.
  d <- pair_products(left$excess, right$excess, widths) / n
  d <- pmax(d, rounding_unit(d) - 1)
  expected <- pair_products(left$probability, right$probability, widths)
  nats <- pmax(as_host(rowSums(expected * ((1 + d) * log1p(d) - d))), 0)
  sums <- lapply(1:3, \(k) c(outer(left$powers[, k], right$powers[, k])))
  nats[is.na(sums[[1]])] <- NA
  statistic <- 2 * n * nats
  p <- rep(NA_real_, length(nats))
  upper <- which(outer(left$columns, right$columns, "<") & !is.na(nats))
  p[upper] <- chi_square_sum_tail(statistic[upper], lapply(sums, `[`, upper))
  list(mi = nats / log(2), statistic = statistic, p.value = p)
}

# The chance that a weighted sum of chi-squares is over `q`, from the `sums` of the first three
# powers of its weights.
chi_square_sum_tail <- function(q, sums) {
  scale <- sums[[3]] / sums[[2]]
  df <- sums[[2]] / scale^2
  stats::pchisq((q - sums[[1]]) / scale + df, df, lower.tail = FALSE)
}
