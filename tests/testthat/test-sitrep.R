test_that("the report names every device and the cache", {
  printed <- capture.output(print(gpu_sitrep()))
  for (text in c(gpu_devices()$name, getOption("anygpu.cache_dir"))) {
    expect_match(printed, text, fixed = TRUE, all = FALSE)
  }
})

test_that("with no driver it gives the step that fixes it", {
  report <- in_new_process(\() gpu_sitrep(), env = without_drivers())$value
  expect_match(report$found, "OpenCL (drivers|loader): none", all = FALSE)
  expect_match(report$advice, "nvidia-opencl-icd", all = FALSE)
  expect_match(anygpu:::driver_advice("Windows", FALSE), "OpenCL.dll", all = FALSE)
  expect_match(anygpu:::driver_advice("Linux", FALSE), "ocl-icd-libopencl1", all = FALSE)
})
