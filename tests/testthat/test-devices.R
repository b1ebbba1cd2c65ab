test_that("the host is the last device, and exactly one is selected", {
  devices <- gpu_devices()
  expect_named(
    devices, c("id", "name", "vendor", "type", "platform", "memory", "double", "selected")
  )
  expect_identical(devices$id, c(seq_len(nrow(devices) - 1), 0L))
  expect_identical(devices$type[nrow(devices)], "host")
  expect_identical(devices$id[devices$selected], gpu_device()$id)
  expect_true(all(devices$memory > 0))
})

test_that("gpu_device() has the listed fields and the limits that people look up", {
  devices <- gpu_devices()
  for (row in seq_len(nrow(devices))) {
    device <- gpu_device(devices$id[row])
    expect_identical(unclass(device)[names(devices)], as.list(devices[row, ]))
    expect_lte(device$max_allocation, device$memory)
    expect_gte(min(device$compute_units, device$max_work_group, device$local_memory), 1)
    expect_length(device$max_work_item_sizes, 3)
    expect_output(print(device), "Largest allocation")
  }
})

test_that("a device reports its versions and extensions", {
  skip_without_device()
  device <- gpu_device()
  expect_match(device$opencl_version, "^OpenCL [123]")
  expect_match(device$driver_version, "[0-9]")
  expect_identical("cl_khr_fp64" %in% device$extensions, device$double)
})

test_that("gpu_available() answers anything, silently", {
  expect_true(gpu_available("host"))
  expect_identical(gpu_available(), "gpu" %in% gpu_devices()$type)
  for (device in list("no such card", 99, NULL, NA, "", list(), c(1, 2), sum)) {
    expect_false(expect_silent(gpu_available(device)))
  }
})

test_that("with no driver the package loads silently and lists the host alone", {
  run <- in_new_process(env = without_drivers(), function() {
    list(gpu_devices(), gpu_available(), as_gpu(1:3), gpu_memory()[["in_use"]])
  })
  expect_identical(run$value[[1]][c("id", "selected")], data.frame(id = 0L, selected = TRUE))
  expect_identical(run$value[-1], list(FALSE, 1:3, 0))
  expect_identical(run$printed, character())
})
