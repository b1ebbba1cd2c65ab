test_that("hclust() makes R's tree by each linkage, ties included", {
  skip_without_doubles()
  withr::local_seed(1)
  inputs <- list(
    flowers = as.matrix(iris[1:4]), grid = as.matrix(expand.grid(1:17, 1:17)) + 0,
    two = c(a = 1, b = 3), same = matrix(1, 5, 2), sizes = as.double(sample(9, 150, TRUE))
  )
  for (method in c(linkages, "cen")) {
    expect_like_r(
      inputs,
      hclust(dist(flowers), method), hclust(dist(grid), method), hclust(dist(two), method),
      hclust(dist(same), method), hclust(dist(flowers), method, sizes),
      may_read = TRUE, tolerance = 1e-15
    )
  }
  expect_like_r(
    inputs,
    hclust(dist(flowers), "no"), hclust(dist(flowers), members = 1:2), hclust(dist(two[1])),
    hclust(dist(c(two, NA))), hclust(dist(flowers)^2, "centroid"), cutree(hclust(dist(flowers)), 3),
    may_read = TRUE
  )
})

test_that("hclust() does not read the distances, or change them", {
  skip_without_device()
  x <- whole_matrix(300, 4)
  d <- dist(as_gpu(x, precisions()[1]), "manhattan")
  expect_lt(counting(tree <- hclust(d))$bytes_down, 8 * length(d) / 20)
  expect_identical(tree$merge, hclust(dist(x, "manhattan"))$merge)
  expect_identical(c(as_host(d)), c(dist(x, "manhattan")))
})

test_that("kmeans() gives R's object, from R's starts", {
  skip_without_doubles()
  withr::local_seed(2)
  blobs <- random_matrix(2100, 3) + 6 * sample(4, 2100, TRUE)
  inputs <- list(
    x = structure(blobs, dimnames = list(1:2100, c("a", "b", "c"))),
    few = c(1L, 1L, 1L, 1L, 2L, 9L), starts = blobs[1:5, ], lonely = rbind(blobs[1:2, ], 1e3)
  )
  lloyd <- \(...) withr::with_seed(3, kmeans(..., algorithm = "Lloyd"))
  expect_near_r(
    inputs,
    lloyd(x, starts, 100), lloyd(x, 4, 100), lloyd(x, 3, 100, nstart = 3), lloyd(x, starts, 1),
    lloyd(x, starts, 2), lloyd(x, lonely, 50), lloyd(few, 3), lloyd(few, c(0, 5)), lloyd(few, 4),
    lloyd(x / 0, 2), lloyd(x, 130, 50), fitted(lloyd(x, 2))
  )
  flowers <- list(x = as.matrix(iris[1:4]))
  # Many of these starts end in one partition, under other labels.
  for (seed in 5:7) {
    expect_near_r(flowers, withr::with_seed(seed, kmeans(x, 3, 50, 10, algorithm = "Lloyd")))
  }
  expect_near_r(
    inputs,
    kmeans(x, starts), lloyd(x, 1), lloyd(x), lloyd(x, starts[c(1, 1), ]), lloyd(x, starts[, 1:2]),
    lloyd(x, 2, 0),
    may_read = TRUE
  )
})

test_that("a CPU that \"auto\" took gives the same, though it leaves some steps to R", {
  skip_if_not(gpu_device()$type == "cpu" && gpu_device()$double)
  steps <- function(x) {
    fit <- kmeans(x, as_host(x)[c(1, 51, 101), ], algorithm = "Lloyd")
    list(fit, hclust(dist(x))$merge, cor(x), prcomp(x)$sdev, gpu_knn(x, 2))
  }
  x <- as.matrix(iris[1:4])
  expect_equal(with_gpu("auto", as_host(steps(as_gpu(x)))), with_gpu("host", steps(x)))
})
