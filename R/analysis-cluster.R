# hclust() and kmeans().

# All but the last are in the order of Linkage in src/stats/linkage.h.
linkages <- c(
  "ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2"
)

# For any `dist` object, since its class does not say where it is.
hclust_method <- function(d, method = "complete", members = NULL) {
  tree <- if (is_gpu(d)) device_or(agglomerated(d, method, members), NULL)
  if (is.null(tree)) tree <- stats::hclust(d, method, members)
  tree$call <- match.call()
  tree
}

agglomerated <- function(d, method, members) {
  name <- chosen(method, linkages)
  n <- attr(d, "Size")
  sizes <- if (is.null(members)) rep(1, n) else as_host(members)
  decline_unless(is_count(n), is.numeric(sizes), length(sizes) == n, all(sizes > 0 & sizes < Inf))
  values <- dressed(d)
  check_operands(values)
  decline_unless(is.double(values), all(is.finite(values)))
  is_squared <- name == "ward.D2"
  tick <- progress_bar("Merging clusters", 1)
  found <- .Call(
    C_cluster_distances, if (is_squared) values^2 else values, as.double(sizes),
    if (is_squared) 0 else match(name, linkages) - 1, tick
  )
  structure(class = "hclust", list(
    merge = matrix(found$merge, ncol = 2),
    height = if (is_squared) sqrt(found$height) else found$height,
    order = found$order, labels = attr(d, "Labels"), method = name, call = NA,
    dist.method = attr(d, "method")
  ))
}

# nolint start: object_name_linter.
kmeans_method <- function(x, centers, iter.max = 10L, nstart = 1L,
                          algorithm = c("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"),
                          trace = FALSE) {
  has_centers <- !missing(centers)
  on_host <- function() {
    if (!has_centers) stats::kmeans(unclassed(x))
    stats::kmeans(unclassed(x), as_host(centers), iter.max, nstart, algorithm, trace)
  }
  device_or(otherwise = on_host(), {
    chosen(algorithm, c("Lloyd", "Forgy"))
    check_operands(x)
    decline_unless(has_centers, is_count(iter.max), is_count(nstart))
    decline_unless(is_matrix_or_vector(x), is.numeric(x), all(is.finite(x)))
    points <- as_data_matrix(if (is.double(x)) x else x + 0, "x")
    best_clustering(points, starts_for(points, as_host(centers), nstart), iter.max)
  })
}
# nolint end

# The centres of each start, drawn from R's stream as kmeans() draws them.
starts_for <- function(x, centers, count) {
  if (length(centers) != 1) {
    decline_unless(is.numeric(centers) || is.data.frame(centers))
    centers <- as.matrix(centers)
    decline_unless(is.numeric(centers), ncol(centers) == ncol(x), all(is.finite(centers)))
    decline_unless(nrow(centers) > 1, nrow(centers) <= nrow(x), !anyDuplicated(centers))
    return(list(centers + 0))
  }
  decline_unless(is_count(centers), centers > 1, centers <= nrow(x))
  draw <- \(rows) as_host(rows[sample.int(nrow(rows), centers), , drop = FALSE])
  first <- if (count == 1) draw(x)
  if (count == 1 && !anyDuplicated(first)) {
    return(list(first))
  }
  distinct <- unique(as_host(x))
  decline_unless(nrow(distinct) >= centers)
  replicate(count, draw(distinct), simplify = FALSE)
}

best_clustering <- function(x, starts, most_turns) {
  tick <- progress_bar("Moving centres", length(starts) * as.double(most_turns))
  best <- NULL
  for (start in seq_along(starts)) {
    fit <- lloyd(x, starts[[start]], most_turns, \(turn) tick((start - 1) * most_turns + turn))
    # Of starts that end in one partition, rounding must not choose a later.
    margin <- 1 - 64 * rounding_unit(x)
    if (is.null(best) || sum(fit$withinss) < margin * sum(best$withinss)) best <- fit
  }
  total <- sum(scale(x, scale = FALSE)^2)
  within <- sum(best$withinss)
  structure(class = "kmeans", list(
    cluster = structure(as_host(best$cluster), names = rownames(x)),
    centers = `dimnames<-`(best$centers, list(seq_along(best$size), colnames(x))),
    totss = total, withinss = best$withinss, tot.withinss = within, betweenss = total - within,
    size = best$size, iter = best$iter, ifault = if (best$iter > most_turns) 2L
  ))
}

lloyd <- function(x, centers, most_turns, tick) {
  measure <- list(match("squared", metrics) - 1, 2, TRUE)
  cluster <- 0L
  turn <- 1L
  while (turn <= most_turns) {
    nearest <- dressed(nearest_rows(x, centers, 1, measure)$index)
    if (turn > 1 && !any(nearest != cluster)) break
    cluster <- nearest
    sums <- matrix(.Call(C_sum_clusters, x, cluster, nrow(centers)), nrow(centers))
    size <- as.integer(sums[, ncol(sums)])
    # An empty cluster's centre is NaN, which is never the nearest.
    centers <- sums[, -ncol(sums), drop = FALSE] / size
    tick(turn)
    turn <- turn + 1L
  }
  warn_of_clustering(any(size == 0), turn > most_turns, most_turns)
  own_centers <- dressed(lift(centers, x, TRUE), dim = dim(centers))[cluster, , drop = FALSE]
  squares <- rowSums((x - own_centers)^2)
  within <- .Call(C_sum_clusters, squares, cluster, length(size))[seq_along(size)]
  list(cluster = cluster, centers = centers, size = size, withinss = within, iter = turn)
}

# The texts are R's own.
warn_of_clustering <- function(has_empty, is_unsettled, turns) {
  if (has_empty) warn_as_stats("empty cluster: try a better set of initial centers")
  if (is_unsettled) {
    texts <- paste("did not converge in %d", c("iteration", "iterations"))
    text <- ngettext(turns, texts[1], texts[2], domain = "R-stats")
    warning(sprintf(text, as.integer(turns)), call. = FALSE, domain = NA)
  }
}
