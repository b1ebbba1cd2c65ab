# R's partial sort may leave either zero in a place, so results are compared as numbers.
test_that("median() is R's, for awkward values and lengths", {
  for_sorting_inputs(c(1, 2, 13, 3585, 70002), function(x, type) {
    expect_same_result(median, x, type, tolerance = 0)
    expect_same_result(\(x) median(x, na.rm = TRUE), x, type, tolerance = 0)
    expect_identical(typeof(median(as_gpu(x, type), TRUE)), typeof(median(x, TRUE)))
  })
  expect_identical(1 / median(as_gpu(c(-0, -0, 1), "float")), -Inf)
})

test_that("quantile() is R's, of each type", {
  probs <- c(0.5, 0, 1, 0.25, 1e-9, 1 / 64, 0.99973, 0.5)
  for_sorting_inputs(c(1, 2, 16, 20011), function(x, type) {
    on_device <- as_gpu(x, type)
    for (kind in 1:9) {
      counts <- counting(result <- quantile(on_device, probs, TRUE, type = kind))
      expected <- quantile(x, probs, TRUE, type = kind)
      expect_identical(typeof(result), typeof(expected))
      expect_equal(result, expected, tolerance = 1e-15)
      if (!all(is.na(x))) expect_lte(counts$bytes_down, 2048)
    }
  })
})

test_that("a few quantiles are selected, and many are sorted for", {
  skip_without_device()
  withr::local_seed(1)
  x <- sample.int(1e9, 50021)
  on_device <- as_gpu(x)
  for (count in c(5, 127, 1001)) {
    probs <- seq(0, 1, length.out = count)
    steps <- gpu_profile(result <- quantile(on_device, probs))
    expect_identical(result, quantile(x, probs))
    expect_identical("move_by_digit" %in% steps$name, count == 1001)
    expect_lt(sum(steps$bytes[steps$kind == "download"]), 10000)
  }
})

test_that("names, rare arguments and errors are R's", {
  x <- structure(100:1, names = 1:100)
  expect_same_result(median, x)
  expect_same_result(\(x) quantile(x, c(third = 1 / 3), digits = 3), x)
  expect_same_result(\(x) quantile(x, c(third = 1 / 3), names = FALSE), x)
  expect_same_result(\(x) quantile(x, c(NA, 0.5)), x)
  expect_same_result(\(x) quantile(x, numeric()), x)
  # 100 * 0.07 is just over 7.
  expect_same_result(\(x) quantile(x, 0.07, type = 1), x)
  expect_same_result(median, integer())
  expect_error(quantile(as_gpu(c(1L, NA))), "missing values and NaN's not allowed")
  expect_error(quantile(as_gpu(x), 2), "outside")
})
