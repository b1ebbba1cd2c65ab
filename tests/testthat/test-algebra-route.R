# The choice of a product's kernel, on machines other than this one.

# The kernels that multiply matrices of this side, whether that is exact, and what the report says.
try_product <- function(side, depth = side, type = "double") {
  a <- matrix(seq_len(side * depth) %% 7 - 3, side)
  x <- as_gpu(a, type)
  y <- as_gpu(t(a), type)
  gpu_sync(x %*% y)
  steps <- gpu_profile(got <- gpu_sync(x %*% y))
  list(
    kernels = grep("multiply|CLBlast", steps$name[steps$kind == "launch"], value = TRUE),
    is_exact = identical(as_host(got), a %*% t(a)),
    said = grep("in doubles", gpu_sitrep()$found, value = TRUE)
  )
}

test_that("a card whose tensor kernel fails its trial gets the portable one, silently", {
  card <- fake_device(
    "NVIDIA H100", "NVIDIA Corporation",
    extensions = "cl_khr_fp64 cl_nv_device_attribute_query", timeout = 0, major = 9, minor = 0
  )
  got <- on_machine(list(fake_platform("NVIDIA CUDA", card)), function(try_product) {
    before <- grep("Matrix products", gpu_sitrep()$found, value = TRUE)
    c(try_product(40), list(before = before))
  }, `environment<-`(try_product, globalenv()))
  expect_match(got$before[1], "doubles: the tensor-core kernel")
  expect_match(got$before[2], "singles: the portable kernel")
  expect_identical(got[1:2], list(kernels = "multiply_tiled", is_exact = TRUE))
  expect_match(got$said, "the portable kernel")
})

test_that("a GPU's large tiles shrink to its groups, and are cut for its watchdog", {
  card <- fake_device("Acme 9000", "Acme", units = 1, mhz = 300, kernel_group = 64, local = 32768)
  got <- on_machine(list(fake_platform("Acme OpenCL", card)), function(try_product) {
    list(try_product(250, 70, "float"), try_product(127, 20000), most = standin("most_local_bytes"))
  }, `environment<-`(try_product, globalenv()))
  expect_identical(got[[1]][1:2], list(kernels = "multiply_tiled", is_exact = TRUE))
  expect_identical(got[[2]][1:2], list(kernels = rep("multiply_tiled", 2), is_exact = TRUE))
  expect_lte(got$most, 32768)
})

test_that("without CLBlast, a large product has the portable kernel", {
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if_not(gpu_device()$type == "cpu" && gpu_device()$double)
  # An empty file hides the library.
  folder <- local_files(list(libclblast.so.1 = character()))
  hidden <- c(R_LD_LIBRARY_PATH = folder, LD_LIBRARY_PATH = Sys.getenv("LD_LIBRARY_PATH"))
  run <- in_new_process(try_product, 512, env = hidden)
  expect_identical(run$value[1:2], list(kernels = "multiply_tiled", is_exact = TRUE))
  expect_match(run$value$said, "CLBlast is not installed")
  expect_identical(run$printed, character())
})

test_that("with CLBlast, the first large product finds the faster, and later runs remember", {
  skip_if_not(tries_clblast() && gpu_device()$type == "cpu" && gpu_device()$double)
  cache <- withr::local_tempdir()
  run <- in_new_process(try_product, 512, cache = cache)
  expect_identical(run$printed, character())
  expect_true(run$value$is_exact)
  is_slower <- grepl("CLBlast is slower", run$value$said)
  expect_identical(run$value$kernels, if (is_slower) "multiply_tiled" else "CLBlast")
  expect_true(run$value$said %in% in_new_process(\() gpu_sitrep()$found, cache = cache)$value)
})
