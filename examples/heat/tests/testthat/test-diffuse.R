step_in_r <- function(plate, rate) {
  rows <- seq_len(nrow(plate))
  columns <- seq_len(ncol(plate))
  around <- plate[pmax(rows - 1, 1), ] + plate[pmin(rows + 1, nrow(plate)), ] +
    plate[, pmax(columns - 1, 1)] + plate[, pmin(columns + 1, ncol(plate))]
  plate + rate * (around - 4 * plate)
}

test_that("diffuse() agrees with R, and leaves its argument alone", {
  expected <- volcano
  for (step in 1:7) expected <- step_in_r(expected, 0.2)
  anygpu::on_every_device({
    expect_equal(diffuse(volcano, 7), expected)
    plate <- anygpu::as_gpu(volcano + 0)
    expect_equal(anygpu::as_host(diffuse(plate, 7)), expected)
    expect_identical(anygpu::as_host(plate), volcano)
  })
})

test_that("a kernel's errors reach R with their class", {
  expect_error(diffuse(matrix("hot"), 1), class = "anygpu_error_argument")
})
