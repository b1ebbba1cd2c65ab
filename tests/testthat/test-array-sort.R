test_that("sort() and order() are R's, for awkward values and lengths", {
  for_sorting_inputs(c(1, 2, 13, 3585, 20011), function(x, type) {
    for (na_last in c(TRUE, FALSE, NA)) {
      for (down in c(FALSE, TRUE)) {
        expect_same_result(\(x) sort(x, down, na_last), x, type)
        expect_same_result(\(x) order(x, na.last = na_last, decreasing = down), x, type)
      }
    }
  })
})

test_that("rank() is R's for each rule for ties and for missing values", {
  rules <- c(if (gpu_device()$double) "average", "first", "last", "max", "min")
  for_sorting_inputs(c(1, 3593), function(x, type) {
    for (ties in rules) {
      for (na_last in list(TRUE, FALSE, NA, "keep")) {
        expect_same_result(\(x) rank(x, na_last, ties), x, type)
      }
    }
  })
})

test_that("names follow their values, and other attributes go", {
  x <- c(b = 2L, none = NA, a = 1L, c = 2L)
  for (input in list(x, x[2], matrix(x, 2, dimnames = list(1:2, 3:4)), array(x, 4, list(names(x))))) {
    expect_same_result(sort, input)
    expect_same_result(\(x) sort(x, TRUE, TRUE, method = "radix"), input)
    expect_same_result(order, input)
    expect_same_result(rank, input)
    expect_same_result(\(x) rank(x, NA, "mi"), input)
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
  x <- c(3L, NA, 1L, 3L, 2L)
  expect_same_result(\(x) order(x, 5:1), x)
  expect_same_result(\(x) order(5:1 %/% 2, x, decreasing = c(TRUE, FALSE), method = "radix"), x)
  expect_same_result(\(x) sort(x, partial = 2), x)
  expect_same_result(\(x) sort(x, index.return = TRUE), x)
  expect_same_result(\(x) withr::with_seed(1, rank(x, ties.method = "random")), x)
  for (f in list(sort, order, rank)) {
    expect_same_result(f, integer())
    expect_same_result(f, c(2i, 1, 1i))
    expect_same_result(f, factor(c("b", "a", "b")))
  }
  expect_identical(order(), base::order())
  expect_error(rank(as_gpu(x), ties.method = "m"), "should be one of")
  expect_error(order(as_gpu(x), decreasing = NA), "TRUE or FALSE")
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
