# What the compiled code asks of the R session.

# A path as the compiled code takes it: UTF-8 on Windows, and elsewhere the system's own bytes.
system_path <- function(path) {
  if (.Platform$OS.type == "windows") enc2utf8(path) else enc2native(path)
}

under_check <- function() nzchar(Sys.getenv("_R_CHECK_PACKAGE_NAME_"))

cores_are_limited <- function() .Call(C_has_core_limit)

cache_folder <- function() {
  folder <- getOption("anygpu.cache_dir")
  if (is.null(folder)) {
    folder <- tools::R_user_dir("anygpu", "cache")
    if (under_check()) folder <- file.path(tempdir(), "anygpu")
  }
  check_argument(is_string(folder), "options(anygpu.cache_dir =)", "the path of a folder")
  system_path(path.expand(folder))
}

scratch_folder <- function() system_path(tempdir(check = TRUE))

collect_garbage <- function(full) gc(verbose = FALSE, full = full)

release_interrupt <- function() .Call(C_allow_interrupt)

# Drivers read these variables when they load, and would otherwise break CRAN's rules.
prepare_drivers <- function() {
  settings <- c(
    if (under_check()) c(POCL_CACHE_DIR = file.path(tempdir(), "pocl")),
    if (under_check()) c(CUDA_CACHE_PATH = file.path(tempdir(), "nvidia")),
    if (cores_are_limited()) c(POCL_MAX_PTHREAD_COUNT = "2", POCL_CPU_MAX_CU_COUNT = "2")
  )
  for (name in names(settings)) {
    if (!nzchar(Sys.getenv(name))) do.call(Sys.setenv, as.list(settings[name]))
  }
}

find_drivers <- function() {
  if (!identical(the$drivers_process, Sys.getpid())) {
    prepare_drivers()
    the$drivers <- .Call(C_report_drivers)
    the$drivers_process <- Sys.getpid()
  }
  the$drivers
}
