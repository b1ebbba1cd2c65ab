# R code on the arrays of a CPU driver that "auto" took, beside base R on plain vectors.

gpu_use("auto")
stopifnot("\"auto\" must take a CPU driver" = gpu_device()$type == "cpu")

chains <- alist(
  exp(-((x - y) / 1.5)^2 / 2) / (1.5 * 2.5066) + y * 3,
  sum(y * x - log1p(exp(x)))
)

# `v` and `j` stay plain.
operations <- alist(
  x + y, -x, x^2, x / y, x > 0, l & !l, k + k, is.na(x), abs(x), floor(x), round(x), sqrt(y),
  exp(x), log(y), log1p(y), sin(x), y^x, x %% y, x + v, 2 * x + v, ifelse(l, x, y), pmax(x, y),
  sum(x), sum(k), sum(x * y), sum(x > 0), mean(x), mean(x - y), var(x), range(x), max(abs(x - y)),
  prod(y), any(x > 9), anyNA(x), which.max(x), which(l), cumsum(x), cumsum(k), colSums(wide),
  rowMeans(wide), rowsum(x, k), tabulate(k), median(x), quantile(x), sort(x), sort(k), order(x),
  order(k), sort(rising), order(rising), rank(k), unique(k), x[i], x[j], x[x > 0], m[-1, ],
  `[<-`(x, i, y), `[<-`(x, l, 0), c(x, y), cbind(x, y), rep(x, 2), rev(x), diff(x), t(m),
  scale(m), sweep(m, 2, v[seq_len(ncol(m))]), as.integer(x), k %in% 1:5, cor(x, y), dnorm(x),
  matrix(x, 10), any(l)
)

inputs_of <- function(n) {
  set.seed(1)
  x <- rnorm(n)
  plain <- list(
    x = x, y = runif(n), rising = cumsum(runif(n)), l = x > 0, i = sample.int(n, n, TRUE),
    k = sample.int(100, n, TRUE), m = matrix(x, 1000), wide = matrix(x, 10)
  )
  others <- list(v = plain$y, j = plain$i)
  # From the namespace of stats, R's own functions are found before anygpu's generics.
  list(
    anygpu = list2env(c(as_gpu(plain), others), parent = globalenv()),
    "base R" = list2env(c(plain, others), parent = asNamespace("stats"))
  )
}

# To a plain R value on both sides. They take turns, and each has its best round.
time_both <- function(code, inputs) {
  once <- function(scope) {
    start <- Sys.time()
    as_host(eval(code, scope))
    as.double(Sys.time() - start, units = "secs")
  }
  results <- lapply(inputs, \(scope) as_host(eval(code, scope)))
  stopifnot("the result is wrong" = isTRUE(all.equal(results[[1]], results[[2]], 1e-12)))
  rm(results)
  rounds <- min(max(ceiling(0.5 / once(inputs[["base R"]])), 3), 40)
  # In a fixed order, collections can fall in step with one side.
  apply(replicate(rounds, vapply(sample(inputs), once, 0)[names(inputs)]), 1, min)
}

measured_case <- function(name, figures, target) {
  force(figures)
  case(name, c("base R" = target), \() figures)
}

for (n in c(1e6, 1e7) / shrink) {
  inputs <- inputs_of(n)
  size <- sub("+0", "", format(n, scientific = TRUE), fixed = TRUE)
  for (code in chains) {
    measured_case(paste0(label_of(code), ", ", size), time_both(code, inputs), 2)
  }
  figures <- vapply(operations, time_both, c(0, 0), inputs)
  ranking <- order(figures["base R", ] / figures["anygpu", ])
  middle <- ceiling(length(ranking) / 2)
  for (place in c(1:5, middle)) {
    standing <- if (place == middle) "Median" else paste("Worst", place)
    label <- label_of(operations[[ranking[place]]])
    name <- sprintf("%s of %d: %s, %s", standing, length(ranking), label, size)
    measured_case(name, figures[, ranking[place]], 1 / 1.2)
  }
}
