# Spearman's and Kendall's measures. `parts` has one matrix or two, as in R/analysis-cor.R.

# Within each column, with ties averaged and NA kept. Ranks in the whole matrix make keys that a
# second sort puts in order of column.
column_ranks <- function(x) {
  decline_unless(length(x) < 2^53 / ncol(x))
  column <- dressed(elementwise("count_real", walk_sides(x, dim(x), c(0, 1)), 0, 1))
  keys <- column * length(x) + rank(dressed(x), ties.method = "min")
  as_columns(ifelse(is.na(dressed(x)), NA_real_, rank(keys) - column * nrow(x)), nrow(x))
}

spearman <- function(parts, scales, is_pairwise) {
  if (!is_pairwise || !any(vapply(parts, anyNA, NA))) {
    return(pearson(lapply(parts, column_ranks), scales, is_pairwise))
  }
  # Each pair has ranks of its own, so one column of the second matrix is taken at a time.
  x <- parts[[1]]
  y <- last(parts)
  tick <- progress_bar("Ranking pairs", ncol(y))
  sums <- vapply(seq_len(ncol(y)), function(j) {
    tick(j - 1)
    partner <- dressed(recycle(y[, j], length(x)), dim = dim(x))
    is_known <- !is.na(x) & !is.na(partner)
    middles <- by_column((colSums(is_known) + 1) / 2, is_known)
    deviation <- \(part) column_ranks(ifelse(is_known, part, NA)) - middles
    u <- deviation(x)
    v <- deviation(partner)
    unlist(lapply(list(u * v, u^2, v^2), \(terms) as_host(colSums(terms, na.rm = TRUE))))
  }, numeric(3 * ncol(x)))
  third <- \(i) dressed(lift(sums[(i - 1) * ncol(x) + seq_len(ncol(x)), ], x, TRUE))
  pairwise_correlation(parts, third(1), third(2), third(3))
}

# From sums that each pair has taken over its own rows.
pairwise_correlation <- function(parts, products, x_squares, y_squares) {
  size <- dressed(sqrt(x_squares) * sqrt(y_squares))
  counts <- dressed(crossprod(!is.na(parts[[1]]), !is.na(last(parts))))
  if (any(size == 0 & counts > 1)) warn_of_constant()
  ifelse(size == 0, NA, dressed(clamped(dressed(products) / size)))
}

# The signs of the differences of all pairs of rows form a very tall matrix, whose cross product
# counts the concordant pairs less the discordant. It is made in slices: rows are paired with those
# some lags after them, round a circle.
kendall <- function(parts, scales, is_pairwise) {
  n <- nrow(parts[[1]])
  has_own_rows <- is_pairwise && any(vapply(parts, anyNA, NA))
  doubled <- lapply(parts, \(part) rbind(part, part))
  at_once <- max(floor(min(2^25, room_beside(parts[[1]]) / 8) / sum(lengths(parts))), 1)
  # Each pair is at two lags, which add up to n.
  slices <- c(in_blocks((n - 1) %/% 2, at_once), if (n %% 2 == 0) list(n / 2))
  tick <- progress_bar("Comparing rows", length(slices))
  totals <- list(0, 0, 0)
  for (i in seq_along(slices)) {
    signs <- lapply(doubled, lagged_signs, slices[[i]])
    weight <- if (slices[[i]][1] == n / 2) 1 else 2
    sums <- if (has_own_rows) sums_of_known(signs) else sums_of_signs(signs)
    totals <- gpu_sync(Map(\(total, sum) total + weight * sum, totals, sums))
    tick(i)
  }
  if (has_own_rows) {
    return(do.call(pairwise_correlation, c(list(parts), totals)))
  }
  squares <- as_host(totals[1 + seq_along(parts)])
  if (scales) correlation_from(totals[[1]], squares, !is_pairwise) else totals[[1]]
}

# `doubled` has its rows twice over, and `lags` follow each other.
lagged_signs <- function(doubled, lags) {
  sides <- c(nrow(doubled) / 2, length(lags), ncol(doubled))
  first <- take(doubled, walk_sides(doubled, sides, c(1, 0, nrow(doubled))))
  later <- elementwise("advance", walk_sides(doubled, sides, c(1, 1, nrow(doubled))), lags[1], 1)
  second <- take(doubled, later)
  signs <- elementwise("-", elementwise(">", first, second), elementwise("<", first, second))
  as_columns(if (is_single(doubled)) elementwise("as_single", signs) else signs, prod(sides[1:2]))
}

sums_of_signs <- function(signs) {
  products <- crossprod(signs[[1]], last(signs))
  if (length(signs) == 1) {
    return(list(products, diagonal_of(products, FALSE), 0))
  }
  c(list(products), lapply(signs, \(part) colSums(abs(part))))
}

sums_of_known <- function(signs) {
  known <- lapply(signs, \(part) !is.na(part))
  signs <- Map(ifelse, known, signs, 0)
  x_squares <- crossprod(abs(signs[[1]]), last(known))
  y_squares <- if (length(signs) == 1) t(x_squares) else crossprod(known[[1]], abs(signs[[2]]))
  list(crossprod(signs[[1]], last(signs)), x_squares, y_squares)
}
