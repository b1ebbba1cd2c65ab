test_that("on_every_device() visits each device, the host last, and restores the choice", {
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = NA)
  before <- gpu_device()$id
  devices <- gpu_devices()
  expect_identical(unlist(on_every_device(gpu_device()$id)), setNames(devices$id, devices$name))
  expect_identical(gpu_device()$id, before)
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  expect_false("cpu" %in% on_every_device(gpu_device()$type))
})

test_that("on_every_device() fails for a kernel that would need a compiler", {
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  expect_identical(with_gpu("host", increment(1L)), 2L)
  expect_refusal(on_every_device(increment(1L)), "unsupported", "would need a compiler")
  covered <- each("global int *x", "x[i] = 2;", fallback = \() 2)
  expect_identical(on_every_device(covered(1L))$host, 2L)
  shipped <- gpu_kernel(file = "demo/density.cl", package = "anygpu")
  expect_gte(on_every_device(gpu_kernel_info(shipped, "float"))$host$max_work_group, 256)
})

test_that("skip_if_no_gpu() skips just when there is none", {
  skipped <- tryCatch(is.character(skip_if_no_gpu()), skip = \(condition) TRUE)
  expect_identical(skipped, !gpu_available())
})
