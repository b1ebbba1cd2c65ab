# In the order of Metric in src/stats/distance.h.
metrics <- c("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski", "squared")

# What the kernels need to know of a method of dist(), for these matrices.
measure_for <- function(method, p, ...) {
  is_finite <- all(vapply(list(...), \(x) is.null(x) || all(is.finite(x)), NA))
  # R warns of each.
  has_infinite <- \(x) any(is.infinite(x))
  decline_unless(is_finite || method != "binary" || !any(vapply(list(...), has_infinite, NA)))
  decline_unless(method != "minkowski" || (is_tolerance(p) && p > 0))
  list(match(method, metrics) - 1, if (method == "minkowski") p else 2, is_finite)
}

measured <- function(x, y, method, p) {
  measure <- measure_for(method, p, x, y)
  tick <- progress_bar("Measuring distances", 1)
  .Call(C_measure_rows, x, y, measure[[1]], measure[[2]], measure[[3]], tick)
}

dist_method <- function(x, method = "euclidean", diag = FALSE, upper = FALSE, p = 2) {
  call <- match.call()
  on_host <- \() `attr<-`(stats::dist(unclassed(x), method, diag, upper, p), "call", call)
  device_or(otherwise = on_host(), {
    decline_unless(is_matrix_or_vector(x), !is.complex(x))
    name <- chosen(method, metrics[1:6])
    values <- measured(x, NULL, name, p)
    attributes(values) <- list(
      Size = NROW(x), Labels = if (is.matrix(x)) rownames(x) else names(x), Diag = diag,
      Upper = upper, method = name, p = if (name == "minkowski") p, call = call, class = "dist"
    )
    values
  })
}

#' Distances between two sets of points, and nearest neighbours
#'
#' `gpu_dist()` gives the distance of each row of `x` from each row of `y`. `gpu_knn()` gives, for
#' each row of `query`, the `k` nearest rows of `x`, and never holds all the distances. Distances,
#' and the rule for missing values, are those of [dist()], which gives those within one set.
#'
#' @param x,y,query Numeric matrices or data frames with a row for each point and the same number of
#'   columns, plain or on a device. A vector is one column. With no `query`, each row of `x` gets
#'   its neighbours among the others.
#' @param k A whole number, at most the number of points to choose from.
#' @param method A string: one of the methods of [dist()].
#' @param p A positive number: the power of the Minkowski distance.
#' @returns `gpu_dist()` gives a matrix with a row for each of `x`. `gpu_knn()` gives a list of two
#'   matrices, `index` and `distance`, with a row for each query and the nearest first. Of equal
#'   distances, the earlier row comes first. Where fewer than `k` distances are known, the rest are
#'   `NA`. The results stay on the device if an argument is there; plain ones give plain results.
#' @seealso [gpu-statistics]
#' @examples
#' flowers <- iris[1:4]
#' gpu_dist(flowers[1:2, ], flowers[51:53, ], "manhattan")
#'
#' nearest <- gpu_knn(flowers, k = 1)$index
#' mean(iris$Species[nearest] == iris$Species)
#' @export
gpu_dist <- function(x, y, method = "euclidean", p = 2) {
  sets <- two_sets(x, y, "y", method, p)
  values <- device_or(otherwise = do.call(distances_on_host, as_host(sets)), {
    measured(sets$x, if (is_gpu(sets$x)) sets$y else to_device(sets$y), sets$method, p)
  })
  labels <- list(rownames(sets$x), rownames(sets$y))
  as_given(values, sets, c(nrow(sets$x), nrow(sets$y)), labels)
}

#' @rdname gpu_dist
#' @export
gpu_knn <- function(x, k, query = NULL, method = "euclidean", p = 2) {
  is_own <- is.null(query)
  sets <- two_sets(x, if (is_own) x else query, "query", method, p)
  most <- nrow(sets$x) - is_own
  check_argument(is_count(k) && k <= most, "k", paste("a whole number from 1 to", max(most, 0)))
  tick <- progress_bar("Finding neighbours", 1)
  found <- device_or(otherwise = nearest_on_host(as_host(sets), k, is_own, tick), {
    points <- if (is_gpu(sets$y)) sets$x else to_device(sets$x)
    if (is_own) {
      nearest_rows(points, NULL, k, measure_for(sets$method, p, points), tick)
    } else {
      nearest_rows(sets$y, points, k, measure_for(sets$method, p, points, sets$y), tick)
    }
  })
  lapply(found, as_given, sets, c(nrow(sets$y), k), list(rownames(sets$y), NULL))
}

nearest_rows <- function(x, y, k, measure, tick = identity) {
  .Call(C_find_nearest_rows, x, y, k, measure[[1]], measure[[2]], measure[[3]], tick)
}

two_sets <- function(x, y, y_name, method, p) {
  x <- as_data_matrix(x, "x")
  y <- as_data_matrix(y, y_name)
  check_argument(ncol(y) == ncol(x), y_name, paste("of", ncol(x), "columns, not", ncol(y)))
  name <- if (is_string(method)) metrics[pmatch(method, metrics[1:6])]
  check_argument(is_string(name), "method", paste("one of", backquote(metrics[1:6])))
  check_argument(is_tolerance(p) && p > 0, "p", "a positive number")
  list(x = x, y = y, method = name, p = p)
}

as_given <- function(values, sets, sides, labels) {
  values <- dressed(values, dim = sides, dimnames = as_dimnames(labels))
  if (is_gpu(sets$x) || is_gpu(sets$y)) values else as_host(values)
}

# dist() itself takes a block of each set at a time, so its rules are not written again.
distances_on_host <- function(x, y, method, p) {
  result <- matrix(NA_real_, nrow(x), nrow(y))
  for (j in in_blocks(nrow(y), 128)) {
    for (i in in_blocks(nrow(x), 128)) {
      both <- stats::dist(rbind(y[j, , drop = FALSE], x[i, , drop = FALSE]), method, p = p)
      n <- length(i) + length(j)
      starts <- (seq_along(j) - 1) * n - seq_along(j) * (seq_along(j) + 1) / 2 + length(j)
      result[i, j] <- both[seq_along(i) + rep(starts, each = length(i))]
    }
  }
  result
}

nearest_on_host <- function(sets, k, is_own, tick) {
  count <- nrow(sets$y)
  found <- list(index = matrix(NA_integer_, count, k), distance = matrix(NA_real_, count, k))
  for (block in in_blocks(count, 128)) {
    distances <- distances_on_host(sets$x, sets$y[block, , drop = FALSE], sets$method, sets$p)
    if (is_own) distances[cbind(block, seq_along(block))] <- NA
    for (j in seq_along(block)) {
      nearest <- base::order(distances[, j], na.last = NA)[seq_len(k)]
      found$index[block[j], ] <- nearest
      found$distance[block[j], ] <- distances[nearest, j]
    }
    tick(block[1] / count)
  }
  found
}
