test_that("loading, listing, building and running print nothing", {
  run <- in_new_process(env = c(POCL_KERNEL_CACHE = "0"), function() {
    gpu_devices()
    gpu_sitrep()
    noisy <- gpu_kernel("#warning noise
      kernel void k(global int *x) { int unused; x[get_global_id(0)] = 1.5f; x[0] == 1; }")
    broken <- gpu_kernel("kernel void k(global int *x) { x[0] = nothing; }")
    try(broken(1L), silent = TRUE)
    sum(noisy(integer(70001)))
  })
  expect_identical(run, list(value = 70001L, printed = character()))
})

test_that("a kernel's printf goes to R's console", {
  kernel <- each("global const int *x", "printf(\"x is %d\\n\", x[i]);")
  expect_setequal(capture.output(kernel(c(4L, 5L))), c("x is 4", "x is 5"))
})

test_that("R's interrupt still works once a driver is loaded", {
  skip_without_device()
  skip_on_os("windows")
  run <- in_new_process(increment = increment, function(increment) {
    increment(1L)
    tryCatch(interrupt = \(condition) "caught", {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      Sys.sleep(10)
    })
  })
  expect_identical(run$value, "caught")
})

# Runs the kernel in `folder` in a new process. Gives its result, and how many builds it took.
run_with_cache <- function(folder, cache) {
  in_new_process(folder = folder, cache = cache, function(folder) {
    result <- gpu_kernel(file = file.path(folder, "k.cl"))(1L)
    c(result, gpu_stats()[["builds"]])
  })$value
}

cached_files <- list(
  k.cl = c("#include \"n.h\"", "kernel void k(global int *x) { x[0] += N; }"), n.h = "#define N 1"
)

test_that("a second process builds nothing, and a changed include builds again", {
  folder <- local_files(cached_files)
  cache <- withr::local_tempfile()
  expect_identical(run_with_cache(folder, cache), c(2, 1))
  expect_identical(run_with_cache(folder, cache), c(2, 0))
  writeLines("#define N 2", file.path(folder, "n.h"))
  expect_identical(run_with_cache(folder, cache), c(3, 1))
  skip_on_os("windows")
  entries <- list.files(cache, recursive = TRUE, full.names = TRUE, include.dirs = TRUE)
  expect_identical(format(file.mode(entries)), c("700", "600", "600"))
})

test_that("a damaged or unusable cache costs only a build", {
  folder <- local_files(cached_files)
  cache <- withr::local_tempfile()
  run_with_cache(folder, cache)
  entry <- list.files(cache, recursive = TRUE, full.names = TRUE)
  bytes <- readBin(entry, raw(), file.size(entry))
  maker <- if (on_device()) gpu_device()$driver_version else R.version$platform
  driver <- grepRaw(maker, bytes, fixed = TRUE)
  flipped <- lapply(c(driver, length(bytes) - 9), \(at) replace(bytes, at, !bytes[at]))
  for (damaged in c(flipped, list(raw(), head(bytes, -100)))) {
    writeBin(damaged, entry)
    expect_identical(run_with_cache(folder, cache), c(2, 1))
  }
  expect_identical(run_with_cache(folder, cache), c(2, 0))
  expect_identical(run_with_cache(folder, file.path(entry, "not a folder")), c(2, 1))
  skip_on_os("windows")
  Sys.chmod(dirname(entry), "777", use_umask = FALSE)
  expect_identical(run_with_cache(folder, cache), c(2, 1))
})

test_that("the cache drops its oldest entries, and nothing that is not its own", {
  skip_on_cran()
  cache <- withr::local_tempfile()
  dir.create(file.path(cache, "programs"), recursive = TRUE, mode = "0700")
  old <- file.path(cache, "programs", c("notes.txt", "a.anygpu", "b.anygpu"))
  for (path in old) writeBin(raw(if (endsWith(path, "txt")) 1 else 70 * 2^20), path)
  Sys.setFileTime(old, Sys.time() - c(300, 200, 100))
  run_with_cache(local_files(cached_files), cache)
  expect_identical(file.exists(old), c(TRUE, FALSE, TRUE))
})

test_that("the cache is the user's own, or temporary under R CMD check", {
  withr::local_options(anygpu.cache_dir = NULL)
  withr::local_envvar("_R_CHECK_PACKAGE_NAME_" = NA)
  expect_identical(anygpu:::cache_folder(), tools::R_user_dir("anygpu", "cache"))
  withr::local_envvar("_R_CHECK_PACKAGE_NAME_" = "some")
  expect_identical(anygpu:::cache_folder(), file.path(tempdir(), "anygpu"))
})
