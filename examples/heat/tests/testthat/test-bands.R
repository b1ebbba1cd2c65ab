test_that("count_bands() agrees with tabulate()", {
  x <- c(seq(-1, 12, length.out = 5000), NA)
  anygpu::on_every_device({
    expect_identical(count_bands(x, 0.5, 20), tabulate(floor(x / 0.5) + 1, 20))
    expect_identical(count_bands(anygpu::as_gpu(x), 4, 2), tabulate(floor(x / 4) + 1, 2))
    expect_identical(count_bands(numeric(), 1, 2), c(0L, 0L))
  })
})
