test_that("sort() and order() are R's, for awkward values and lengths", {
  for_sorting_inputs(c(1, 13, 3585, 20011), function(inputs, type) {
    for (na_last in c(TRUE, FALSE, NA)) {
      for (down in c(FALSE, TRUE)) {
        expect_like_r(inputs, type = type,
          sort(x, down, na_last), order(x, na.last = na_last, decreasing = down)
        )
      }
    }
  })
})

test_that("zeros keep their signs and their order", {
  expect_like_r(list(x = c(0, -0, 1, -0, 0, -1)), 1 / sort(x), 1 / sort(x, TRUE), type = "float")
})

test_that("rank() is R's for each rule for ties and for missing values", {
  for_sorting_inputs(3593, function(inputs, type) {
    for (ties in c("average", "first", "last", "max", "min")) {
      for (na_last in list(TRUE, FALSE, NA, "keep")) {
        expect_like_r(inputs, rank(x, na_last, ties), type = type)
      }
    }
  })
})

test_that("names follow their values, and other attributes go", {
  x <- c(b = 2L, none = NA, a = 1L, c = 2L)
  shaped <- list(matrix(x, 2, dimnames = list(1:2, 3:4)), array(x, 4, list(names(x))))
  for (x in c(list(x, x[1], x[2]), shaped)) {
    expect_like_r(
      list(x = x),
      sort(x), sort(x, TRUE, TRUE, method = "radix"), order(x), rank(x), rank(x, NA, "mi")
    )
  }
})

test_that("results stay on the device, and a pending operand is computed first", {
  skip_without_device()
  x <- as_gpu(c(3L, 1L, 2L))
  for (result in list(sort(-x), order(-x), rank(-x, ties.method = "min"))) {
    expect_true(is_gpu(result))
  }
  expect_identical(as_host(x[order(-x)]), 3:1)
  expect_identical(as_host(x), c(3L, 1L, 2L))
})

test_that("a sort passes over digits that can't matter", {
  skip_without_device()
  skip_without_doubles()
  withr::local_seed(1)
  passes <- \(x) sum(gpu_profile(sort(as_gpu(x)))$name == "move_by_digit")
  expect_identical(passes(c(NA, -100:100)), 1L)
  expect_identical(passes(c(NA, rnorm(3000))), 3L)
})

test_that("what the device leaves to R is R's", {
  expect_like_r(
    list(x = c(3L, NA, 1L, 3L, 2L)),
    order(x, 5:1), order(x > 1L, x, decreasing = c(TRUE, FALSE), method = "radix"),
    sort(x, partial = 2), sort(x, index.return = TRUE), order(x, decreasing = NA),
    withr::with_seed(1, rank(x, ties.method = "random")), rank(x, ties.method = "m")
  )
  for (x in list(integer(), c(2i, 1, 1i), factor(c("b", "a", "b")))) {
    expect_like_r(list(x = x), sort(x), order(x), rank(x))
  }
  expect_identical(order(), base::order())
})

test_that("the kernels for whole groups are right too", {
  withr::local_seed(1)
  inputs <- sorting_inputs(20011)[c(7, 10, 11)]
  work <- function(x) {
    list(
      rank(x, ties.method = "min"), quantile(x, 0:20 / 20, na.rm = TRUE), tabulate(order(x), 5000)
    )
  }
  environment(work) <- globalenv()
  # Groups smaller than usual, so that each work-item looks after several digits.
  card <- list(fake_platform("Acme OpenCL", fake_device("Acme 9000", "Acme", group = 64)))
  results <- on_machine(card, \(work, inputs) as_host(lapply(as_gpu(inputs), work)), work, inputs)
  expect_identical(results, lapply(inputs, work))
})
