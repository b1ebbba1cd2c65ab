cor_inputs <- function() {
  withr::local_seed(1)
  x <- structure(random_matrix(31, 4), dimnames = list(NULL, letters[1:4]))
  sparse <- replace(round(random_matrix(8, 6)), sample(48, 22), NA)
  list(
    x = x, y = round(random_matrix(31, 2)), v = rnorm(31), flat = cbind(x[, 1:2], 0.1, NA),
    gaps = replace(round(x), c(3, 40, 41), c(NA, NaN, NA)), sparse = sparse, even = x[1:30, ],
    i = matrix(sample(5L, 62, TRUE), 31), l = x > 0, two = x[1:2, ], one = x[1, , drop = FALSE]
  )
}

test_that("cor() and cov() follow R for each method and each use", {
  skip_without_doubles()
  inputs <- cor_inputs()
  arguments <- alist(
    list(x), list(gaps), list(flat), list(sparse), list(even), list(x, y), list(gaps, flat),
    list(v, gaps), list(v, i[, 1]), list(two)
  )
  cases <- expand.grid(
    name = c("cor", "cov"), method = c("pearson", "kendall", "spearman"),
    given = seq_along(arguments), use = c("everything", "complete.obs", "pairwise"),
    stringsAsFactors = FALSE
  )
  calls <- .mapply(dots = cases, MoreArgs = NULL, function(name, method, given, use) {
    one <- as.call(c(as.name(name), as.list(arguments[[given]])[-1], use = use, method = method))
    # Whether R warns of a column that has NA varies from run to run.
    if (method == "kendall" && use == "everything") call("suppressWarnings", one) else one
  })
  expect_near_r(inputs, calls = calls, may_read = TRUE)
  expect_near_r(
    inputs,
    cor(x), cor(i, l), cov(x, 1:31), cor(as_host(x), v), var(x), var(gaps, na.rm = TRUE), var(v, x),
    cor(x, use = "all"), cor(gaps, use = "all"), cor(sparse, use = "na.or"), cor(x * 1e200),
    cor(x * 1e-170), cov(x / 0), cor(gaps * 1e200, use = "p"), cor(x / y[, 1], method = "k"),
    cor(flat[, 3, drop = FALSE])
  )
  expect_near_r(
    inputs,
    cor(v), cor(x, two), cor(one), cor(x, use = "no"), cor(x, method = "no"), cor(x, letters),
    cor(x[, 0]), cov(x + 1i), cor(x, as.data.frame(y)),
    may_read = TRUE
  )
})

test_that("each method stays on the device, and keeps its digits far from the origin", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(2)
  far <- 1e9 + random_matrix(301, 9)
  for (x in list(far, replace(far, 1:50 * 7, NA))) {
    for (method in c("pearson", "kendall", "spearman")) {
      # The slices of Kendall's signs are cut to fit.
      withr::local_options(anygpu.memory_limit = gpu_memory()[["in_use"]] + 2e7)
      given <- as_gpu(x)
      counts <- counting(got <- gpu_sync(cor(given, use = "pairwise", method = method)))
      expect_true(is_gpu(got))
      expect_lt(counts$bytes_down, 8 * length(x) / 4)
      expect_equal(as_host(got), cor(x - 1e9, use = "pairwise", method = method), tolerance = 1e-13)
    }
  }
})

test_that("an outlier in the first row, or a very wide matrix, changes nothing", {
  skip_without_doubles()
  withr::local_seed(3)
  x <- c(1e15, rnorm(1e4), NA)
  expect_equal(cov(as_gpu(x), c(0, x[-1]), "pair"), cov(x, c(0, x[-1]), "pair"), tolerance = 1e-9)
  x <- x[1:10001]
  y <- c(0, x[-1] - mean(x[-1]))
  expect_equal(cov(as_gpu(x), y), cov(x, y), tolerance = 1e-4)
  expect_near_r(list(x = random_matrix(3, 27000)), cor(x, 1:3, method = "spearman"))
})

test_that("singles give singles, and keep NA", {
  skip_without_device()
  inputs <- cor_inputs()
  for (use in c("everything", "pairwise")) {
    got <- cor(as_gpu(inputs$gaps, "float"), use = use)
    expect_true(is_single(got))
    expect_equal(as_host(got), cor(inputs$gaps, use = use), tolerance = 1e-5)
    expect_false(any(is.nan(got)))
  }
})
