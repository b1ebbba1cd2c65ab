test_that("dist() has R's bits, for each method and with missing values", {
  skip_without_doubles()
  withr::local_seed(1)
  inputs <- list(
    x = structure(round(random_matrix(261, 67), 1), dimnames = list(paste0("r", 1:261), NULL)),
    holes = rbind(matrix(sample(c(NA, NaN, Inf, -Inf, 0, 0, 1, -2.5), 90, TRUE), 30), NA, 0, 0),
    far = 1e8 + random_matrix(9, 3)[c(1:9, 1), ] * 1e-3, v = c(a = 1L, b = NA, c = 4L)
  )
  inputs$gaps <- replace(inputs$holes, is.infinite(inputs$holes), 3)
  for (method in c("euclidean", "maximum", "manhattan", "canberra")) {
    expect_like_r(inputs, dist(x, method), dist(holes, method))
  }
  expect_like_r(
    inputs,
    dist(far), dist(v), dist(x > 0, "bin"), dist(gaps, "binary"),
    dist(far, "man", TRUE, upper = TRUE)
  )
  expect_near_r(inputs, dist(x, "mink", p = 3), dist(holes, "mink", p = 0.5))
  expect_like_r(
    inputs,
    dist(holes, "binary"), dist(x, "no"), dist(x, "m"), dist(x, "mink", p = 0), dist(x[0, ]),
    dist(x[1, , drop = FALSE]), dist(far[, 0]), dist(far, "euclidian"), as.matrix(dist(far)),
    may_read = TRUE
  )
  expect_identical(is_gpu(dist(as_gpu(inputs$x))), gpu_device()$type != "host")
})

test_that("gpu_dist() gives a corner of dist(), plain in and plain out", {
  withr::local_seed(2)
  x <- structure(replace(random_matrix(131, 3), 7, NA), dimnames = list(1:131, NULL))
  y <- data.frame(a = rnorm(259), b = 1:259, c = TRUE)
  for (method in c("euclidean", "manhattan")) {
    want <- as.matrix(dist(rbind(x, data.matrix(y)), method))[1:131, -(1:131)]
    colnames(want) <- NULL
    expect_identical(suppressMessages(gpu_dist(x, y, method)), want)
    expect_identical(as_host(suppressMessages(gpu_dist(as_gpu(x), y, method))), want)
  }
  expect_identical(gpu_dist(data.frame(m = I(diag(2))), diag(2)), (1 - diag(2)) * sqrt(2))
  expect_identical(gpu_dist(x[0, ], y), matrix(0, 0, 259))
  expect_identical(gpu_dist(1:2, c(p = 4)), matrix(c(3, 2), dimnames = list(NULL, "p")))
})

test_that("gpu_knn() gives the first of order(), and never all the distances", {
  withr::local_seed(3)
  x <- round(random_matrix(391, 2))
  x[5, ] <- NA
  all_pairs <- unname(as.matrix(dist(x)))
  expected <- function(distances, k) {
    index <- t(apply(distances, 1, \(row) order(row, na.last = NA)[1:k]))
    list(index = index, distance = matrix(distances[cbind(c(row(index)), c(index))], ncol = k))
  }
  others <- replace(all_pairs, row(all_pairs) == col(all_pairs), NA)
  all_pairs[5, 5] <- NA
  suppressMessages({
    expect_identical(gpu_knn(x, 7), expected(others, 7))
    expect_identical(gpu_knn(x, 1)$index, expected(others, 2)$index[, 1, drop = FALSE])
    expect_identical(gpu_knn(x, 390), expected(others, 390))
    expect_identical(gpu_knn(x, 3, x[1:9, ]), expected(all_pairs[1:9, ], 3))
  })
  skip_without_device()
  skip_without_doubles()
  many <- as_gpu(random_matrix(2000, 2))
  withr::local_options(anygpu.memory_limit = gpu_memory()[["in_use"]] + 4e6)
  expect_true(is_gpu(gpu_knn(many, 2)$index))
})

test_that("bad input is refused by name", {
  expect_refusal(gpu_dist(iris, iris[1:4]), "argument", "`x` must be numeric, unlike its `Species`")
  expect_refusal(gpu_dist(diag(2), diag(3)), "argument", "`y` must be of 2 columns, not 3")
  expect_refusal(gpu_dist(1, 1, "squared"), "argument", "`method` must be one of")
  expect_refusal(gpu_dist(1, 1, p = 0), "argument", "`p` must be a positive number")
  expect_refusal(gpu_knn(1:3, 3), "argument", "`k` must be a whole number from 1 to 2")
  expect_refusal(gpu_knn(1:3, 1, "a"), "argument", "`query` must be a numeric")
})

test_that("a long search tells its progress", {
  skip_if_not(gpu_device()$type == "cpu")
  shares <- numeric()
  x <- as_gpu(1:300, precisions()[1])
  nearest_rows(x, NULL, 200, measure_for("euclidean", 2, x), \(share) shares <<- c(shares, share))
  expect_true(length(shares) > 0 && all(diff(c(0, shares, 1)) > 0))
})

test_that("long distances are queued in parts, so that Ctrl-C leaves little to run", {
  skip_if_not(gpu_device()$type == "cpu" && gpu_device()$double)
  x <- whole_matrix(2500, 100)
  steps <- gpu_profile(d <- dist(as_gpu(x)))
  expect_gte(sum(steps$name == "measure_all"), 1 + (gpu_device()$compute_units <= 4))
  expect_identical(c(as_host(d)), c(dist(x)))
})
