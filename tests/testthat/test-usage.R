megabyte <- 2^20

test_that("the counts follow the work", {
  skip_without_device()
  axpy(x = 1, y = 1, a = 1)
  counts <- counting(axpy(x = 1:100, y = 1:100, a = 1))
  expect_identical(counts[1:4], list(launches = 1, builds = 0, bytes_up = 800, bytes_down = 400))
  expect_gt(gpu_stats(reset = TRUE)[["launches"]], 0)
  expect_identical(unname(gpu_stats()[1:4]), numeric(4))
  expect_refusal(gpu_stats(NA), "argument", "`reset`")
})

test_that("a dropped array's buffer is pooled and used again", {
  skip_without_device()
  gc()
  before <- c(gpu_memory(), gpu_stats())
  x <- as_gpu(raw(megabyte))
  expect_identical(gpu_memory()[["in_use"]] - before[["in_use"]], megabyte)
  held <- sum(gpu_memory()[c("in_use", "pooled")])
  rm(x)
  gc()
  expect_identical(gpu_stats()["buffers"], before["buffers"])
  x <- as_gpu(raw(megabyte))
  expect_identical(sum(gpu_memory()[c("in_use", "pooled")]), held)
})

test_that("a loop that drops arrays of many sizes stays under the limit", {
  skip_without_device()
  gc()
  limit <- gpu_memory()[["in_use"]] + 4 * megabyte
  withr::local_options(anygpu.memory_limit = limit)
  withr::local_seed(1)
  held <- vapply(sample(1e5:2e5, 100), FUN.VALUE = 0, function(n) {
    increment(gpu_output(n), .gpu = TRUE)
    sum(gpu_memory()[c("in_use", "pooled")])
  })
  expect_lte(max(held), limit)
})

test_that("garbage in R's old generations is collected too", {
  skip_without_device()
  gc()
  withr::local_options(anygpu.memory_limit = gpu_memory()[["in_use"]] + 3 * megabyte)
  old <- as_gpu(raw(2 * megabyte))
  for (i in 1:3) gc()
  rm(old)
  expect_true(is_gpu(as_gpu(raw(2 * megabyte))))
})

test_that("small garbage does not pile up", {
  skip_without_device()
  counts <- counting(for (i in 1:30000) increment(gpu_output(1), .gpu = TRUE))
  expect_lt(counts$buffers, 15000)
})

test_that("a request beyond memory gives the sizes, and the next call works", {
  skip_without_device()
  x <- as_gpu(1:10)
  expect_refusal(increment(gpu_output(1e13)), "memory", "36.38 TB .* largest allocation")
  expect_refusal(increment(gpu_output(c(1e9, 1e9))), "memory", "at most 2\\^52")
  withr::local_options(anygpu.memory_limit = 8 * megabyte)
  expect_refusal(as_gpu(raw(9 * megabyte)), "memory", "9 MB .* the 8 MB that `anygpu.memory_limit`")
  expect_identical(as_host(increment(x)), 2:11)
})

test_that("a bad option is named", {
  skip_without_device()
  withr::with_options(
    list(anygpu.memory_limit = "1GB"), expect_refusal(as_gpu(1), "argument", "anygpu.memory_limit")
  )
  withr::with_options(
    list(anygpu.threads = 0), expect_refusal(as_gpu(numeric(1e6)), "argument", "anygpu.threads")
  )
})
