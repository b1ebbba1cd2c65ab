test_that("prcomp() gives R's object, but for signs", {
  skip_without_doubles()
  inputs <- list(x = as.matrix(USArrests), wide = t(as.matrix(USArrests))[, 1:9], v = 1:9)
  unsigned <- function(fit) {
    fit <- as_host(fit)
    for (name in intersect(c("rotation", "x"), names(fit))) fit[[name]] <- abs(fit[[name]])
    fit
  }
  expect_near_r(
    inputs,
    unsigned(prcomp(x)), unsigned(prcomp(x, scale. = TRUE)), unsigned(prcomp(x, FALSE, FALSE)),
    unsigned(prcomp(x, tol = 0.1)), unsigned(prcomp(wide, rank. = 2)), unsigned(prcomp(v)),
    unsigned(prcomp(x, center = 1:4, scale. = 4:1)), summary(prcomp(x))$importance,
    abs(predict(prcomp(x), USArrests[1:3, ])), prcomp(cbind(x, 1), scale. = TRUE), prcomp(x / 0)
  )
})
