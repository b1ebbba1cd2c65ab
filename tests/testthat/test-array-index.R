# Subscripts of every kind for a side of this length, whose names are `labels`.
subscripts_for <- function(n, labels = NULL) {
  list(
    1, n, c(n, 1, 1), n:2, c(2.9, 0, NA), 0, NULL, -1, -c(2, n, n + 5), -seq(1, n, 2), -(1:n),
    TRUE, FALSE, NA, c(TRUE, NA, FALSE), sample(c(TRUE, FALSE), n, TRUE), sample(n), n + 1,
    c(-1, 1),
    c(-1, NA), rep(TRUE, n + 1), Inf, rev(labels), "absent", factor(c("z", "y")), list(1)
  )
}

test_that("a vector's parts are R's, whether the subscript is plain or on the device", {
  withr::local_seed(1)
  x <- sample(1009)
  named <- structure(x[1:23], names = paste0("k", 1:23), note = "dropped")
  for (i in subscripts_for(1009)) {
    is_odd <- is.factor(i) || length(i) > 1009
    expect_like_r(list(x = x), x[i], may_read = is_odd)
    if (mode(i) %in% c("numeric", "logical")) {
      expect_like_r(list(x = x, i = i), x[i], may_read = is_odd)
    }
  }
  for (i in subscripts_for(23, names(named))) expect_like_r(list(x = named), x[i])
  expect_like_r(list(x = named), x[], x[[3]], x[["k2"]], x[[99]], x[1, 1], rev(x), head(x, -3),
    tail(x))
})

test_that("an array's parts are R's, with and without dropping", {
  withr::local_seed(1)
  m <- matrix(sample(37 * 29), 37, dimnames = list(row = paste0("r", 1:37), NULL))
  for (i in subscripts_for(37, rownames(m))) {
    expect_like_r(list(m = m), m[i, ], m[i, 2], m[i, -1, drop = FALSE], may_read = is.factor(i))
  }
  inputs <- list(
    m = m, cube = array(1:1001, c(7, 11, 13), list(letters[1:7], NULL, LETTERS[1:13])),
    at = cbind(c(1L, 37L, NA), c(29L, 2L, 3L)), line = array(1:5, 5, list(letters[1:5]))
  )
  row_of <- \(m, i) m[i, ]
  expect_like_r(
    inputs, m[at], m[cbind(2, 3)], m[m > 500L], m[m[, 1] > 500L, ], m[2, 3], m[[2, 3]], m[40],
    m[, ],
    cube[, 2, ], cube["a", , "B"], cube[1, 1, 1], cube[-1, 2:3, c(TRUE, FALSE)], cube[1, 1],
    row_of(m),
    m[cbind(38, 1)], line[2:3], line[2], head(m, 2), tail(m, c(2, 2))
  )
  expect_like_r(inputs, m[cbind(0, 1)], m[cbind("r1", "c")], may_read = TRUE)
})

test_that("one value is plain, and costs no launch", {
  skip_without_device()
  m <- as_gpu(matrix(1:1e6, 1000))
  steps <- counting(values <- c(m[5], m[2, 3], m[[7]]))
  expect_identical(values, c(5L, 2002L, 7L))
  expect_identical(steps[c("launches", "bytes_down")], list(launches = 0, bytes_down = 12))
})

test_that("assignment is R's, for every kind of subscript and value", {
  withr::local_seed(1)
  x <- sample(41)
  named <- structure(x, names = paste0("k", 1:41), note = "kept")
  m <- matrix(sample(41 * 3), 41, dimnames = list(names(named), NULL))
  for (i in subscripts_for(41, names(named))) {
    if (identical(i, Inf)) next
    for (value in list(0L, c(-1L, -2L, -3L))) {
      expect_like_r(
        list(x = x, named = named, m = m),
        `[<-`(x, i, value = value), `[<-`(named, i, value = value), `[<-`(m, i, , value = value)
      )
    }
  }
  large <- list(x = 1:1009, m = matrix(1:1015, 35), i = c(5L, 1L, 5L), p = 1:1009 > 9,
    v = -(1:1000))
  expect_like_r(
    large, `[<-`(x, i, value = 7:9), `[<-`(x, p, value = v),
      `[<-`(x, p, value = NA), `[<-`(x, value = 0L),
    `[<-`(x, 1012, value = 0.5), `[<-`(m, i, 2, value = i), `[<-`(m, cbind(i, 2), value = 1:3),
    `[<-`(p, 0, value = 1L), replace(x, x > 5L, 0L)
  )
  expect_like_r(
    large, `[<-`(x, 1, value = "a"), `[<-`(x, 1, value = NULL), `[<-`(m, 2000, value = 0L),
    `[[<-`(x, 2, value = 0L),
    may_read = TRUE
  )
})

test_that("subscripts that R takes for NA are R's to judge", {
  expect_like_r(
    list(m = matrix(1:6, 3)),
    m[-3e10, ], m[-3e10], `[<-`(m, -3e10, , value = 0L), `[<-`(m, NA, 0, value = 1:2),
    `[<-`(m, FALSE, 1, value = 1:2)
  )
})

test_that("a loop of assignments makes no pass over the array for each", {
  skip_without_device()
  x <- as_gpu(integer(1e4))
  x[1] <- 1L
  steps <- gpu_profile(for (i in 2:50) x[i] <- x[i - 1] + 1L)
  expect_identical(unique(steps$name[steps$kind %in% c("launch", "copy", "fill")]), "scatter")
  expect_identical(as_host(x), c(1:50, integer(9950)))
})

test_that("each earlier value of an array outlives the assignments after it", {
  history <- function(m) {
    kept <- list()
    # Past the room of one journal, and to some places twice.
    for (k in 1:300) {
      m[k %% 7 + 1, k %% 11 + 1] <- -k
      if (k %% 50 == 0) m[k / 50, c(40, 1)] <- m[2:3, 2]
      if (k %% 40 == 1) kept <- c(kept, list(m, m * 2L))
    }
    branch <- kept[[3]]
    branch[2, ] <- 0L
    written <- m
    written[[1]]
    m[5] <- 9L
    written[[2]] <- 8L
    wider <- m
    wider[1] <- 0.5
    list(kept, branch, written + 0L, m, wider)
  }
  expect_like_r(list(m = matrix(1:1640, 41)), history(m), may_read = TRUE)
})

test_that("a kernel and an assignment never update each other's array", {
  x <- as_gpu(1:64)
  x[1] <- 0L
  first <- x
  x[2] <- 0L
  increment(gpu_inplace(x))
  second <- x
  x[3] <- 0L
  expect_identical(
    as_host(list(first, second, x)),
    list(c(0L, 2:64), c(1L, 1L, 4:65), c(1L, 1L, 0L, 5:65))
  )
})

test_that("a function may pass on a subscript that was left out, even where R does the work", {
  part <- \(x, i, j, ...) x[i, j, ...]
  filled <- function(x, i, j, value) {
    x[i, j] <- value
    x
  }
  expect_like_r(
    list(m = matrix(1:6, 3), none = matrix(0L, 0, 2)),
    part(dnorm(m), 2), part(dnorm(m), j = 1, drop = FALSE), part(none, j = 1), part(m, 4),
    filled(m, 2, value = "a"), filled(dnorm(m), j = 1, value = 0), filled(m, 2, value = 1:3)
  )
})
