test_that("median() is R's, for awkward values and lengths", {
  for_sorting_inputs(c(1, 2, 13, 3585, 70002), function(inputs, type) {
    expect_like_r(inputs, median(x), median(x, na.rm = TRUE), type = type)
  })
  expect_like_r(list(x = c(-0, -0, 1)), 1 / median(x), type = "float")
})

test_that("quantile() is R's, of each type", {
  probs <- c(0.5, 0, 1, 0.25, 1e-9, 1 / 64, 0.99973, 0.5)
  for_sorting_inputs(c(1, 16, 20011), function(inputs, type) {
    for (kind in 1:9) {
      expect_like_r(inputs, quantile(x, probs, TRUE, type = kind),
        type = type, tolerance = 1e-15, may_read = all(is.na(inputs$x))
      )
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
  expect_like_r(
    list(x = structure(100:1, names = 1:100), gaps = c(1L, NA), none = integer()),
    median(x), quantile(x, c(third = 1 / 3), digits = 3), quantile(x, c(a = 0.2), names = FALSE),
    quantile(x, c(NA, 0.5)), quantile(x, numeric()), quantile(x, 2), quantile(gaps), median(none),
    # 100 * 0.07 is just over 7.
    quantile(x, 0.07, type = 1)
  )
})
