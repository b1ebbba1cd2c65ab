test_that("t() and aperm() are R's, for every shape", {
  for (sides in list(c(1, 1), c(1, 601), c(3, 601), c(601, 3), c(32, 32), c(33, 65))) {
    expect_like_r(list(m = matrix(seq_len(prod(sides)), sides[1])), t(m), aperm(m))
  }
  inputs <- list(
    cube = array(1:1001, c(7, 11, 13), list(a = letters[1:7], b = NULL, c = LETTERS[1:13])),
    m = structure(matrix(1:600 * 1i, 20, dimnames = list(a = letters[1:20], b = NULL)), note = 1),
    x = structure(1:600, names = paste(1:600))
  )
  expect_like_r(
    inputs, t(m), t(x), t(t(x)), t(cube), aperm(cube), aperm(cube, c(3, 1, 2)),
    aperm(cube, c(1, 3, 2)),
    aperm(cube, 1:3), aperm(cube, c("b", "c", "a")), aperm(cube, c(1, 1, 2)), aperm(x)
  )
})

shape_inputs <- list(
  x = structure((1:601 * 37L) %% 101L, names = paste0("k", 1:601)), p = 1:601 %% 3 == 0, two = 1:2,
  m = matrix((1:1803 * 37L) %% 101L, 601, dimnames = list(NULL, c("a", "b", "c"))),
  square = matrix(1:900, 30, dimnames = list(1:30, 1:30))
)

test_that("values are repeated, differenced and put on a diagonal as in R", {
  expect_like_r(
    shape_inputs, rep(x, 2), rep(x, each = 3), rep(m, length.out = 7), rep(two, 2, 9, 3), diff(x),
    diff(p, 2, 2), diff(m, lag = 600), diag(square), diag(m), diag(x[1:30]), diag(p[1:30]),
    diag(square, names = FALSE), diag(square, 2), diag(two, 3), diff(x, 0)
  )
  expect_like_r(shape_inputs, rep(two, 3:4), rep(x, 0), diff(x, 601), may_read = TRUE)
})

test_that("arrays are put together as in R", {
  expect_like_r(
    shape_inputs, c(x, p, 0.5), c(m), c(a = two, b = 1L, x, NULL), c(x, use.names = FALSE),
    cbind(x, p), cbind(1L, m, z = x), cbind(x + 1L, 0L), cbind(m, m), rbind(x, p), rbind(m, 0L, m),
    rbind(square, a = 1:30), rbind(two), cbind(m, square), cbind(NULL, p)
  )
  expect_like_r(
    shape_inputs, c(x, "a"), c(x, list(1)), c(x, numeric()), cbind(x, two), cbind(p, label = "a"),
    cbind(p, data.frame(z = 1:601)), c(two, Sys.Date()),
    may_read = TRUE
  )
})

test_that("outer(), sweep() and scale() are R's", {
  expect_like_r(
    shape_inputs, outer(x, two), outer(1:3, x, "+"), outer(m, two, pmax),
    outer(unname(x), 1:2, \(a, b, k) a - k, 1L),
    sweep(m, 2, 1:3), sweep(m, 1, x, "*"), sweep(m, 2:1, t(m)), sweep(m, 2, 1:3, \(a, b) a + b)
  )
  expect_like_r(shape_inputs, outer(two, c("a", "b"), paste), sweep(m, 2, two), may_read = TRUE)
  gaps <- list(m = replace(shape_inputs$m + 0.5, 5, NA), x = shape_inputs$x + 0.5)
  expect_like_r(
    gaps, scale(m), scale(m, FALSE), scale(m, 1:3, FALSE), scale(x), scale(m, 1:2),
    tolerance = 1e-13
  )
})

test_that("deparse.level says which arguments name a row or a column", {
  expect_like_r(
    list(x = 1:3, y = 4:6),
    cbind(x, y, deparse.level = 0), rbind(x, b = y, deparse.level = 0),
    cbind(x, -y, deparse.level = 2)
  )
})

test_that("outer() shows names to its function, and scale() drops a vector's other attributes", {
  expect_like_r(
    list(x = c(a = 1, b = 3, c = 5), noted = structure(c(a = 1, b = 3, c = 5), note = "n")),
    outer(x, x, \(p, q) paste(names(p), names(q))), scale(noted)
  )
})

test_that("odd arguments, and missing ones that are passed on, are taken as in R", {
  diagonal <- \(x, n) diag(x, n)
  repeats <- \(x, n, each) rep(x, n, each = each)
  expect_like_r(
    list(x = c(a = 1L, b = 2L), m = matrix(1:6, 3)),
    c(x, use.names = NA), c(x, use.names = 0), rep(x, length.out = NULL), rep(x, times = NULL),
    repeats(x), repeats(x, 2), repeats(x, each = 2), diagonal(x), diagonal(m), diagonal(x, 3)
  )
})
