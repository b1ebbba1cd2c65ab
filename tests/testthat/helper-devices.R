on_device <- function() gpu_device()$type != "host"

skip_without_device <- function() skip_if_not(on_device(), "no OpenCL device is selected")

skip_without_doubles <- function() skip_if_not(gpu_device()$double, "the device has no doubles")

local_device <- function(device, frame = parent.frame()) {
  previous <- gpu_use(device)
  withr::defer(gpu_use(previous), frame)
}

# How gpu_stats() changes while `code` runs.
counting <- function(code) {
  before <- gpu_stats()
  force(code)
  as.list(gpu_stats() - before)
}

# The kinds of step that `code` takes, builds aside.
steps_of <- function(code) setdiff(gpu_profile(code)$kind, c("build", "load"))

# Runs `f` in a new R process, and gives its value and all that the process printed.
in_new_process <- function(f, ..., env = character(), cache = getOption("anygpu.cache_dir")) {
  skip_on_cran()
  skip_if_not_installed("callr")
  environment(f) <- globalenv()
  printed <- withr::local_tempfile()
  value <- callr::r(
    function(f, arguments, cache) {
      options(anygpu.cache_dir = cache)
      library(anygpu)
      do.call(f, arguments)
    },
    list(f, list(...), cache),
    env = c(callr::rcmd_safe_env(), env),
    stdout = printed,
    stderr = "2>&1",
    timeout = 300
  )
  list(value = value, printed = readLines(printed, warn = FALSE))
}

without_drivers <- function(frame = parent.frame()) {
  skip_on_os(c("windows", "mac", "solaris"))
  c(
    OCL_ICD_VENDORS = withr::local_tempdir(.local_envir = frame),
    OCL_ICD_FILENAMES = "",
    ANYGPU_DEVICE = ""
  )
}

expect_refusal <- function(code, kind, pattern) {
  error <- expect_error(code, pattern, class = paste0("anygpu_error_", kind))
  expect_s3_class(error, "anygpu_error")
}
