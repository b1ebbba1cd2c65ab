#' A two-sample t test of each column
#'
#' Gives what `t.test(x[, j] ~ group, var.equal = var.equal)` gives, for every column `j` at once.
#'
#' Missing values are dropped from each column on its own. Where [t.test()] would fail, because a
#' column is constant, has infinite values or has too few left, its test is `NA`. Data far from zero
#' lose no accuracy.
#'
#' The selected device works out means and variances, in blocks that fit in `anygpu.memory_limit`.
#' The host does the rest.
#'
#' @param x A numeric matrix, data frame or vector, plain or on a device, with a row for each
#'   observation. A device array of singles is worked on in single precision.
#' @param group A vector or factor with a value for each row, and two distinct values. Rows where it
#'   is `NA` are dropped. The first group is the first level of `factor(group)`.
#' @param var.equal A flag: whether to pool the variances. By default it is Welch's test.
#' @returns A plain data frame with a row for each column of `x`:
#'   * `statistic`, `df`, `p.value`: t, its degrees of freedom, and the two-sided p-value, which is
#'     not adjusted for the number of tests; see [p.adjust()].
#'   * `mean1`, `mean2`: the mean of each group. t is positive if the first is larger.
#'   * `stderr`: the standard error of their difference.
#' @seealso [gpu_granger()] and [gpu_mi()] test pairs of columns.
#' @examples
#' gpu_ttest(mtcars[c("mpg", "hp", "wt")], mtcars$am)
#' @export
gpu_ttest <- function(x, group, var.equal = FALSE) { # nolint: object_name_linter.
  x <- as_data_matrix(x, "x")
  rows <- rows_of_two_groups(as_host(group), nrow(x))
  check_argument(is_flag(var.equal), "var.equal", "TRUE or FALSE")
  first <- second <- matrix(0, ncol(x), 4)
  show_progress <- progress_bar("t tests", ncol(x))
  for (columns in column_blocks(x, 4 * nrow(x))) {
    block <- load_columns(x, columns)
    first[columns, ] <- column_moments(block[rows[[1]], , drop = FALSE])
    second[columns, ] <- column_moments(block[rows[[2]], , drop = FALSE])
    show_progress(max(columns))
  }
  tests <- t_tests(first, second, var.equal)
  if (!is.null(colnames(x))) row.names(tests) <- make.unique(paste(colnames(x)))
  tests
}

rows_of_two_groups <- function(group, n) {
  check_argument(
    is.atomic(group) && length(group) == n, "group",
    paste("a vector or factor with a value for each of the", n, "rows")
  )
  group <- factor(group)
  check_argument(nlevels(group) == 2, "group", paste("of 2 distinct values, not", nlevels(group)))
  split(seq_len(n), group)
}

# For each column: its count, its mean as rounded, what that rounding lost, and the sum of squares.
column_moments <- function(x) {
  sums <- \(values) as_host(colSums(values, na.rm = TRUE))
  # A count in the type of `x` needs no doubles on the device.
  count <- sums(x * 0 + 1)
  centre <- as_host(colMeans(x, na.rm = TRUE))
  deviations <- \() x - by_column(centre, x)
  rest <- sums(deviations()) / count
  cbind(count, centre, rest, pmax(sums(deviations()^2) - count * rest^2, 0))
}

t_tests <- function(first, second, is_pooled) {
  both <- \(k) cbind(first[, k], second[, k], deparse.level = 0)
  n <- both(1)
  means <- both(2) + ifelse(is.finite(both(2)), both(3), 0)
  if (is_pooled) {
    df <- rowSums(n) - 2
    variance <- rowSums(both(4)) / df * rowSums(1 / n)
  } else {
    parts <- both(4) / (n - 1) / n
    variance <- rowSums(parts)
    df <- 1 / rowSums((parts / variance)^2 / (n - 1))
  }
  error <- sqrt(variance)
  # This is t.test()'s rule for data that are "essentially constant".
  varies <- error > 10 * .Machine$double.eps * pmax(abs(means[, 1]), abs(means[, 2]))
  is_void <- !(varies & is.finite(error)) %in% TRUE
  error[is_void] <- df[is_void] <- NA
  statistic <- ((first[, 2] - second[, 2]) + (first[, 3] - second[, 3])) / error
  tests <- cbind(
    statistic = statistic, df = df, p.value = 2 * stats::pt(-abs(statistic), df),
    mean1 = means[, 1], mean2 = means[, 2], stderr = error
  )
  as.data.frame(replace(tests, is.na(tests), NA))
}
