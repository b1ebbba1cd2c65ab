test_that("axpy_example() gives R's answer on every device", {
  x <- c(0.5, -2, 7)
  y <- c(10, 20, 30)
  anygpu::on_every_device(expect_equal(axpy_example(3, x, y), 3 * x + y))
})
