# What statistics_peers.py is to time.
requests <- character()
peer_figures <- NULL

torch_figures <- function(works) {
  if (is.null(peer_figures)) {
    program <- c("-B", "tools/bench/statistics_peers.py")
    peer_figures <<- read_figures("python3", program, input = requests)
  }
  structure(peer_figures[works], names = names(works))
}

normal_matrix <- function(sides) matrix(rnorm(prod(sides)), sides[1])

# Columns are few enough already, but for a square result.
shrunk <- \(sides) pmin(pmax(sides %/% c(shrink, 1), c(200, 1)), c(Inf, 4000 %/% sqrt(shrink)))

case_name <- function(code, sides, note = NULL) {
  sides <- format(sides, big.mark = ",", scientific = FALSE, trim = TRUE)
  toString(c(paste0("`", deparse1(code), "`"), paste(sides, collapse = " × "), note))
}

timed_function <- function(code, inputs) {
  as.function(list(call("gpu_sync", code)), list2env(inputs, parent = globalenv()))
}

# `works` names the work of each peer. `is_right` takes a result and the plain matrix.
torch_case <- function(code, sides, works, targets, is_right, calls = 1, is_plain = FALSE) {
  code <- substitute(code)
  sides <- shrunk(sides)
  requests <<- c(requests, sprintf("%s %.0f %.0f %d", works, sides[1], sides[2], calls))
  names(targets) <- names(works)
  case(case_name(code, sides, if (is_plain) "plain in and out"), targets, function() {
    x <- normal_matrix(sides)
    work <- timed_function(code, list(X = if (is_plain) x else as_gpu(x)))
    own <- suppressWarnings(time_it(work, \(result) is_right(as_host(result), x), calls))
    c(anygpu = own, torch_figures(works))
  })
}

# From plain data to a plain result. R's own `reference` takes so long that one call will do.
base_case <- function(code, reference, sides, target, part = identity, prepare = \(x) list(X = x)) {
  code <- substitute(code)
  reference <- substitute(reference)
  sides <- shrunk(sides)
  case(case_name(code, sides), c("base R" = target), function() {
    inputs <- prepare(normal_matrix(sides))
    own <- system.time(expected <- part(eval(reference, inputs)))[["elapsed"]]
    is_right <- \(result) all.equal(part(result), expected)
    c(anygpu = time_it(timed_function(code, inputs), is_right, rounds = 3), "base R" = own)
  })
}

has_correlations <- function(result, x) is_close(result[1:9, 1:9], cor(x[, 1:9]))

# The last distances are those among the last points.
has_distances <- function(result, x) {
  identical(tail(c(result), 36), c(dist(tail(x, 9), attr(result, "method"))))
}

squares_from <- function(point, x) colSums((t(x) - point)^2)

has_means <- function(result, x) {
  is_close(result$centers[7, ], colMeans(x[result$cluster == 7, , drop = FALSE]))
}

has_neighbours <- function(result, x) all(result$index[7, ] == order(squares_from(x[7, ], x))[2:11])

torch_case(cor(X), c(10000, 4000), c(torch = "cor"), 1.3, has_correlations, 5)
torch_case(
  as_host(cor(as_gpu(X))), c(10000, 4000), c(torch = "cor_plain"), 3, has_correlations,
  is_plain = TRUE
)
torch_case(
  dist(X), c(10000, 100), c(torch.pdist = "pdist2", torch.cdist = "cdist"), c(20, 1),
  has_distances, 5
)
torch_case(dist(X, "manhattan"), c(10000, 100), c(torch.pdist = "pdist1"), 20, has_distances, 5)
torch_case(
  kmeans(X, X[1:100, ], algorithm = "Lloyd"), c(1e6, 50), c(torch = "kmeans"), 2, has_means
)
torch_case(gpu_knn(X, 10), c(1e5, 50), c(torch = "knn"), 2, has_neighbours)

with_gaps <- function(x) list(X = replace(x, sample.int(length(x), length(x) / 20), NA))

with_response <- function(x) {
  list(X = x, y = as.double(runif(nrow(x)) < plogis(x %*% rnorm(ncol(x), sd = 0.05))))
}

base_case(
  as_host(cor(as_gpu(X), method = "kendall")), cor(X, method = "kendall"), c(1000, 50), 100
)
base_case(
  as_host(cor(as_gpu(X), use = "pairwise")), cor(X, use = "pairwise"), c(10000, 500), 100,
  prepare = with_gaps
)
base_case(hclust(dist(as_gpu(X))), hclust(dist(X)), c(20000, 10), 20, \(tree) tree[1:3])
base_case(gpu_lm_fit(X, y), lm.fit(X, y), c(1e6, 200), 30, coef, with_response)
base_case(
  gpu_glm_fit(X, y, family = binomial()), glm.fit(X, y, family = binomial()), c(1e6, 200), 30, coef,
  with_response
)
