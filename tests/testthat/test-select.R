test_that("a device is chosen by id, type, vendor or part of its name, in any case", {
  best <- gpu_device(gpu_devices()$id[1])
  choices <- list(best$id, paste(best$id), toupper(best$type), tolower(best$vendor), best)
  for (choice in c(choices, toupper(substring(best$name, 2)))) {
    expect_identical(with_gpu(choice, gpu_device()$id), best$id)
  }
  expect_identical(with_gpu(0, gpu_device()$type), "host")
})

test_that("the previous choice comes back, after an error too", {
  before <- gpu_device()$id
  previous <- expect_invisible(gpu_use("host"))
  expect_identical(gpu_use(previous), "host")
  expect_identical(gpu_device()$id, before)
  expect_error(with_gpu("host", stop("inside")), "inside")
  expect_identical(gpu_device()$id, before)
})

test_that("a choice that matches nothing lists the devices and changes nothing", {
  before <- gpu_device()$id
  for (choice in list("voodoo", 99, 1.5, -1, ".*")) {
    expect_refusal(gpu_use(choice), "device", "0: host")
  }
  for (choice in list(NULL, NA, "", 1:2, list(1), TRUE)) {
    expect_refusal(gpu_use(choice), "argument", "`device`")
  }
  expect_identical(gpu_device()$id, before)
})

test_that("ANYGPU_DEVICE is the first choice, and a bad one can be recovered from", {
  run <- in_new_process(\() gpu_device()$type, env = c(ANYGPU_DEVICE = "HOST"))
  expect_identical(run$value, "host")
  run <- in_new_process(env = c(ANYGPU_DEVICE = "voodoo"), function() {
    error <- tryCatch(as_gpu(1), anygpu_error_device = conditionMessage)
    selected <- gpu_devices()$selected
    gpu_use("host")
    list(error, any(selected), as_gpu(1))
  })
  expect_match(run$value[[1]], "'voodoo' (from ANYGPU_DEVICE)", fixed = TRUE)
  expect_identical(run$value[-1], list(FALSE, 1))
})

test_that("under CRAN's limit, auto passes over CPU drivers and two threads run", {
  withr::local_envvar("_R_CHECK_LIMIT_CORES_" = "TRUE")
  withr::local_options(anygpu.threads = 16)
  expect_true(gpu_device("auto")$type %in% c("gpu", "host"))
  expect_identical(gpu_device("host")$compute_units, 2L)
})

test_that("arrays outlive a switch of device, and two devices don't mix", {
  skip_without_device()
  skip_if_not(gpu_device()$platform == "Portable Computing Language", "only PoCL makes two devices")
  env <- c(POCL_DEVICES = "pthread basic", ANYGPU_DEVICE = "1")
  run <- in_new_process(env = env, axpy = axpy, function(axpy) {
    x <- as_gpu(1:3)
    gpu_use(2)
    y <- as_gpu(4:6)
    error <- tryCatch(axpy(x = x, y = y, a = 1), anygpu_error_device = conditionMessage)
    list(error, as_host(axpy(x = x, y = x, a = 1)), as_host(axpy(x = as_gpu(x), y = y, a = 1)))
  })
  expect_match(run$value[[1]], "`x` is on device 1 .* but `y` is on device 2")
  expect_identical(run$value[-1], list(c(2, 4, 6), c(5, 7, 9)))
})
