test_that("generics follow an array's shape, even where its class is out of date", {
  withr::local_pdf(NULL)
  square <- matrix(c(2, 1, 1, -3), 2)
  reshapers <- list(
    identity, \(x) drop(`dim<-`(x, c(4, 1))), \(x) `dim<-`(x, NULL) + matrix(0, 4, 1), t,
    \(x) `dim<-`(x, c(1, 2, 2))
  )
  readers <- list(
    \(x) head(x, 1), \(x) tail(x, 1), summary, unique, duplicated, anyDuplicated, t, aperm, det,
    isSymmetric, \(x) round(eigen(x)$values, 9), \(x) as.data.frame(x),
    \(x) data.frame(x), \(x) boxplot(x)$stats,
    barplot,
    function(x) {
      keep <- seq_len(NROW(x)) == 1
      subset(x, keep)
    }
  )
  outcome <- \(code) tryCatch(as_host(code), error = \(error) "an error")
  for (reshape in reshapers) {
    for (read in readers) {
      expect_identical(outcome(read(reshape(as_gpu(square)))), outcome(read(reshape(square))))
    }
  }
})

test_that("all.equal() compares the values", {
  expect_true(all.equal(as_gpu(c(a = 1)), c(a = 1)))
  expect_type(all.equal(as_gpu(1), as_gpu(2)), "character")
})

test_that("dim<- renews the class, and it and head() move no more than they must", {
  skip_without_device()
  x <- as_gpu(1:1e6)
  expect_identical(counting(dim(x) <- c(1000, 1000))$bytes_down, 0)
  expect_identical(class(x), c("gpu_array", .class2(matrix(1L))))
  expect_identical(counting(as_host(head(x, c(2, 2))))$bytes_down, 16)
})

test_that("an array keeps the other classes that it has or meets", {
  expect_like_r(
    list(x = c(3, 1, 2), m = matrix(1:6, 3)),
    sort(I(x)), t(I(m)), diff(I(x)), median(I(x)), quantile(I(x)), head(I(m), 2), tail(I(x), -1),
    noquote(x)[2], x + I(x), I(x) + x, x / table(c(1, 1, 2, 3))
  )
})
