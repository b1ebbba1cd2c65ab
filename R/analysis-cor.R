# cov() and cor(). R/analysis-ranks.R has the methods that work on ranks.

# In the order of R's own.
uses <- c("all.obs", "complete.obs", "pairwise.complete.obs", "everything", "na.or.complete")

relation_method <- function(name) {
  own <- getExportedValue("stats", name)
  function(x, y = NULL, use = "everything", method = c("pearson", "kendall", "spearman")) {
    device_or(otherwise = own(unclassed(x), unclassed(y), use, method), {
      kinds <- c("pearson", "kendall", "spearman")
      kind <- if (identical(method, kinds)) kinds[1] else chosen(method, kinds)
      relation(x, y, chosen(use, uses), kind, scales = name == "cor")
    })
  }
}

# The one of `choices` that starts with `text`.
chosen <- function(text, choices) {
  choice <- if (is_string(text)) choices[pmatch(text, choices)]
  decline_unless(is_string(choice))
  choice
}

relation <- function(x, y, use, kind, scales) {
  given <- c(list(x), if (!is.null(y)) list(y))
  .Call(C_check_operands, given)
  for (part in given) {
    decline_unless(is_matrix_or_vector(part), !is.complex(part), NROW(part) == NROW(x))
  }
  decline_unless(is.matrix(x) || !is.null(y))
  like <- Find(is_gpu, given)
  # The last of these is the first again if there is no `y`.
  parts <- lapply(given, \(part) as_columns(lift(part, like, TRUE), NROW(part)))
  is_pairwise <- use == "pairwise.complete.obs"
  if (use != "everything" && !is_pairwise) parts <- complete_rows(parts, use == "all.obs")
  decline_unless(nrow(parts[[1]]) > 1, !is_pairwise || scales || kind == "pearson")
  values <- switch(kind, pearson = pearson, kendall = kendall, spearman = spearman)(
    parts, scales, is_pairwise
  )
  labelled_relation(values, x, if (is.null(y)) x else y)
}

labelled_relation <- function(values, x, y) {
  if (!is.matrix(x) && !is.matrix(y)) {
    return(as_host(dressed(values)))
  }
  labels <- list(colnames(x), colnames(y))
  dressed(values, dim = c(NCOL(x), NCOL(y)), dimnames = as_dimnames(labels))
}

# A matrix of singles or doubles, with no names.
as_columns <- function(values, rows) {
  if (!is.double(values)) values <- elementwise("as_real", values)
  dressed(values, dim = c(rows, length(values) / rows))
}

last <- function(parts) parts[[length(parts)]]

complete_rows <- function(parts, needs_all) {
  is_complete <- Reduce(`+`, lapply(parts, \(part) rowSums(is.na(part)))) == 0
  if (all(is_complete)) {
    return(parts)
  }
  decline_unless(!needs_all, any(is_complete))
  lapply(parts, \(part) part[is_complete, , drop = FALSE])
}

centred <- function(x) {
  means <- colMeans(x)
  # A constant's mean may be off by its rounding, but it must become exactly 0.
  first <- dressed(take(x, walk_sides(x, ncol(x), nrow(x))))
  is_first <- abs(means - first) <= 2 * rounding_unit(x) * abs(first)
  x - by_column(elementwise("ifelse", is_first, first, means), x)
}

pearson <- function(parts, scales, is_pairwise) {
  if (is_pairwise && any(vapply(parts, anyNA, NA))) {
    found <- .Call(C_relate_columns, parts[[1]], if (length(parts) == 2) parts[[2]], scales)
    if (found$has_constant) warn_of_constant()
    return(found$values)
  }
  deviations <- lapply(parts, centred)
  products <- crossprod(deviations[[1]], last(deviations))
  squares <- Map(function(x, deviation) {
    sums <- as_host(if (length(parts) == 1) diagonal_of(products, FALSE) else colSums(deviation^2))
    checked_squares(sums, x, deviation)
  }, parts, deviations)
  if (scales) {
    return(correlation_from(products, squares, has_unit_diagonal = !is_pairwise))
  }
  # This makes NA of a column's NaN.
  divisors <- lapply(squares, \(sums) ifelse(is.na(sums), NA, 1))
  divided(products, (nrow(parts[[1]]) - 1) * divisors[[1]], last(divisors))
}

# The sums of squares of the columns of `deviation`, with NA where `x` has one. What has overflowed
# or lost its digits is left to R's wider numbers.
checked_squares <- function(sums, x, deviation) {
  least <- if (is_single(x)) 1e-30 else 1e-290
  if (all(is.finite(sums) & sums > least)) {
    return(sums)
  }
  has_na <- as_host(colSums(is.na(x))) > 0
  is_constant <- as_host(colSums(deviation != 0, na.rm = TRUE)) == 0 & sums %in% 0
  decline_unless(all(has_na | is_constant | (is.finite(sums) & sums > least)))
  replace(sums, has_na, NA)
}

# Each cell over its row's and its column's divisor. One that is NA makes it NA, never NaN.
divided <- function(products, for_rows, for_columns) {
  divisors <- elementwise("*", for_rows, by_column(for_columns, products))
  elementwise("ifelse", elementwise("is.na", divisors), NA, elementwise("/", products, divisors))
}

clamped <- function(x) elementwise("pmax", elementwise("pmin", x, 1), -1)

# `squares` has the plain sums of squares of each matrix's columns. The diagonal of one matrix's
# correlations is 1 where it is known, or `has_unit_diagonal`.
correlation_from <- function(products, squares, has_unit_diagonal) {
  has_partners <- rev(vapply(squares, \(sums) !all(is.na(sums)), NA))
  if (sum(lengths(squares)) > 1 && 0 %in% unlist(squares[has_partners])) warn_of_constant()
  sizes <- lapply(squares, \(sums) sqrt(replace(sums, sums %in% 0, NA)))
  values <- clamped(divided(products, sizes[[1]], last(sizes)))
  if (length(squares) == 2) {
    return(values)
  }
  diagonal <- if (has_unit_diagonal) 1 else lift(sizes[[1]] / sizes[[1]], products, TRUE)
  elementwise("ifelse", by_diagonal("==", products, dim(products)), diagonal, values)
}

warn_of_constant <- function() {
  warning("the standard deviation is zero", call. = FALSE, domain = "stats")
}
