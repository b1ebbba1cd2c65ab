# Adds each of `steps` to 1:3 by a kernel of its own, on each of `devices`.
add_steps <- detached(function(steps, devices, cache, start = NULL) {
  options(anygpu.cache_dir = cache)
  # With this mask, a folder that is made and only then closed to others is open for a moment.
  Sys.umask("002")
  while (!is.null(start) && !file.exists(start)) Sys.sleep(0.01)
  source <- "kernel void k(global int *x) { x[get_global_id(0)] += STEP; }"
  kernels <- lapply(steps, \(step) anygpu::gpu_kernel(source, defines = list(STEP = step)))
  sums <- lapply(devices, \(id) anygpu::with_gpu(id, sapply(kernels, \(kernel) kernel(1:3))))
  list(sums = unlist(sums), builds = anygpu::gpu_stats()[["builds"]])
})

sums_of <- function(steps, devices) rep(c(outer(1:3, steps, "+")), length(devices))

both_targets <- function() unique(c(gpu_device()$id, 0L))

# A killed process leaves its temporary files, and perhaps the driver's, so they go in `folder`.
start_process <- function(folder, ..., env = character()) {
  callr::r_bg(
    add_steps, list(...),
    env = c(callr::rcmd_safe_env(), TMPDIR = folder, POCL_CACHE_DIR = folder, env),
    stdout = tempfile("printed", folder), stderr = "2>&1", supervise = TRUE
  )
}

finish <- function(process) {
  process$wait(3e5)
  if (process$kill()) stop("A process hangs.")
  process$get_exit_status()
}

# The variables that make a process die while it writes to `cache`.
deadly_variables <- function(folder, cache) {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if_not_installed("callr")
  file.copy(test_path("faults", "die.c"), folder)
  run_r(c("CMD", "SHLIB", "die.c"), folder)
  preload <- paste(Sys.getenv("LD_PRELOAD"), file.path(folder, "die.so"))
  c(LD_PRELOAD = preload, DIE_IN = file.path(cache, "programs"))
}

files_in <- function(cache, ending, ...) {
  list.files(cache, paste0("[.]", ending, "$"), recursive = TRUE, full.names = TRUE, ...)
}

test_that("eight processes share a cache, and four are killed while they write to it", {
  folder <- withr::local_tempdir()
  cache <- file.path(folder, "cache")
  deadly <- deadly_variables(folder, cache)
  dir.create(file.path(cache, "programs"), recursive = TRUE, mode = "0700")
  targets <- both_targets()
  start <- file.path(folder, "start")
  survivors <- lapply(1:4, \(i) start_process(folder, 1L, targets, cache, start))
  # Each dies on the survivors' entry, or if that is already there, on the next.
  victims <- lapply(rep_len(targets, 4), function(target) {
    start_process(folder, 1:2, target, cache, start, env = deadly)
  })
  file.create(start)
  expect_identical(sapply(c(survivors, victims), finish), rep(c(0L, -tools::SIGKILL), each = 4))
  for (process in survivors) {
    expect_identical(process$get_result()$sums, sums_of(1L, targets))
    expect_identical(readLines(process$get_output_file()), character())
  }
  expect_length(files_in(cache, "anygpu"), length(targets))
  unfinished <- files_in(cache, "part")
  expect_length(unfinished, 4)

  # A recent file may have a live writer.
  left <- list.files(file.path(cache, "programs"), full.names = TRUE)
  Sys.setFileTime(setdiff(left, unfinished[1]), Sys.time() - 3600)
  expect_identical(
    in_new_process(add_steps, 1:2, targets, cache)$value,
    list(sums = sums_of(1:2, targets), builds = as.double(length(targets)))
  )
  expect_identical(files_in(cache, "part", include.dirs = TRUE), unfinished[1])
})

test_that("two processes never build one program in the driver's cache", {
  # Only PoCL's cache can be seen into.
  one <- as.integer(is_pocl(gpu_device()))
  cache <- withr::local_tempfile()
  drivers <- withr::local_tempdir()
  programs_after_a_run <- function() {
    env <- c(POCL_CACHE_DIR = drivers, POCL_KERNEL_CACHE = "1")
    run <- in_new_process(add_steps, 1L, gpu_device()$id, cache, env = env)
    expect_identical(run$value$sums, 2:4)
    length(list.files(drivers, "^program[.]bc$", recursive = TRUE))
  }
  expect_identical(programs_after_a_run(), one)
  entry <- files_in(cache, "anygpu")
  unlink(entry)
  expect_identical(programs_after_a_run(), one)
  # As while another process builds it.
  unlink(entry)
  dir.create(paste0(entry, ".claim.part"))
  expect_identical(programs_after_a_run(), 2L * one)
  expect_identical(programs_after_a_run(), 2L * one)
  expect_identical(files_in(cache, "part", include.dirs = TRUE), character())
})

test_that("a process that is killed while it makes the cache's folder leaves it usable", {
  folder <- withr::local_tempdir()
  cache <- file.path(folder, "cache")
  target <- gpu_device()$id
  victim <- start_process(folder, 1L, target, cache, env = deadly_variables(folder, cache))
  expect_identical(finish(victim), -tools::SIGKILL)
  expect_identical(in_new_process(add_steps, 1L, target, cache)$value$sums, 2:4)
  expect_length(files_in(cache, "anygpu"), 1)
})

test_that("each kind of damaged entry is built again, and replaced", {
  withr::local_seed(1)
  cache <- withr::local_tempfile()
  targets <- both_targets()
  run <- \() in_new_process(add_steps, 1:3, targets, cache)
  expected <- \(builds) {
    list(value = list(sums = sums_of(1:3, targets), builds = builds), printed = character())
  }
  expect_identical(run(), expected(3 * length(targets)))
  entries <- files_in(cache, "anygpu")
  bytes <- lapply(entries, \(entry) readBin(entry, raw(), file.size(entry)))
  damages <- list(
    garbage = \(i) as.raw(sample(0:255, length(bytes[[i]]), replace = TRUE)),
    zeros_after_a_power_cut = \(i) replace(bytes[[i]], -seq_len(length(bytes[[i]]) / 2), raw(1)),
    another_programs = \(i) bytes[[if (i == 1) 2 else 1]]
  )
  # In order of time, each target's three entries come together.
  Map(order(file.mtime(entries)), damages, f = \(i, damage) writeBin(damage(i), entries[i]))
  expect_identical(run(), expected(3 * length(targets)))
  expect_identical(run(), expected(0))
})

test_that("a cache folder may be read-only, deleted or a file, and an entry a folder", {
  skip_on_cran()
  cache <- withr::local_tempfile()
  programs <- file.path(cache, "programs")
  target <- gpu_device()$id
  run <- \(steps) in_new_process(add_steps, steps, target, cache)$value
  run(1L)
  entry <- files_in(cache, "anygpu")
  Sys.chmod(c(entry, programs), c("400", "500"))
  expect_identical(run(1:2), list(sums = sums_of(1:2, target), builds = 1))
  Sys.chmod(c(entry, programs), "700")

  unlink(entry)
  dir.create(entry)
  expect_identical(run(1L), list(sums = 2:4, builds = 1))
  expect_length(files_in(cache, "part"), 0)

  withr::local_options(anygpu.cache_dir = cache)
  unlink(cache, recursive = TRUE)
  expect_identical(each("global int *x", "x[i] = 801;")(0L), 801L)
  expect_length(files_in(cache, "anygpu"), 1)
  unlink(programs, recursive = TRUE)
  writeLines("mine", programs)
  expect_identical(each("global int *x", "x[i] = 802;")(0L), 802L)
  expect_identical(readLines(programs), "mine")
})

test_that("files that only look like the cache's are left alone", {
  skip_on_cran()
  cache <- withr::local_tempfile()
  dir.create(file.path(cache, "programs"), recursive = TRUE, mode = "0700")
  others <- file.path(cache, "programs", c("film.part", "my.anygpu.notes", "my.anygpu.part"))
  ours <- file.path(cache, "programs", paste0(1:2000, ".anygpu"))
  file.create(others, ours)
  Sys.setFileTime(others, Sys.time() - 3600)
  withr::local_options(anygpu.cache_dir = cache)
  expect_identical(each("global int *x", "x[i] = 803;")(0L), 803L)
  expect_true(all(file.exists(others)))
  expect_length(files_in(cache, "anygpu"), 2000)
})
