# Tests against the stand-in driver of tools/standin, which is in the repository alone.

standin_built <- new.env()

# A folder for OCL_ICD_VENDORS that has the stand-in and no other driver.
standin_folder <- function() {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  skip_if_not(gpu_device()$platform == "Portable Computing Language", "the stand-in needs PoCL")
  sources <- test_path("..", "..", "tools", "standin")
  skip_if_not(dir.exists(sources), "the stand-in is not in the tarball")
  skip_if_not(file.exists("/usr/include/CL/cl_icd.h"), "the stand-in needs Khronos's headers")
  if (is.null(standin_built$folder)) {
    folder <- tempfile("standin")
    dir.create(folder)
    file.copy(list.files(sources, full.names = TRUE), folder)
    file.copy(file.path(sources, "..", "..", "src", "opencl", "api.h"), folder)
    writeLines(c("CXX_STD = CXX17", "PKG_LIBS = -ldl"), file.path(folder, "Makevars"))
    run_r(c("CMD", "SHLIB", "-o", "standin.so", list.files(folder, "[.]cpp$")), folder)
    writeLines(file.path(folder, "standin.so"), file.path(folder, "standin.icd"))
    standin_built$folder <- folder
  }
  standin_built$folder
}

# The queries that a made-up platform or device can answer.
standin_queries <- c(
  platform = 0x0902, type = 0x1000, units = 0x1002, group = 0x1004, mhz = 0x100C, memory = 0x101F,
  local = 0x1023, available = 0x1027, name = 0x102B, vendor = 0x102C, version = 0x102F,
  extensions = 0x1030, unified = 0x1035, timeout = 0x4005, board = 0x4038, kernel_group = 0x11B0,
  multiple = 0x11B3, major = 0x4000, minor = 0x4001
)

# `failure` is the code with which it refuses to list its devices.
fake_platform <- function(name, ..., failure = 0) {
  list(answers = list(platform = name), failure = failure, devices = list(...))
}

# A discrete GPU with doubles, but for the answers given. With `failure`, it refuses to start.
fake_device <- function(name, vendor, ..., failure = 0) {
  usual <- list(type = 4, unified = 0, units = 20, mhz = 1500, extensions = "cl_khr_fp64")
  answers <- utils::modifyList(usual, list(name = name, vendor = vendor, ...))
  list(answers = answers, failure = failure)
}

one_card <- list(fake_platform("Acme OpenCL", fake_device("Acme 9000", "Acme")))

# Sets the numbers that are given with names, and gives those that are only named.
# tools/standin/faults.cpp says what they mean.
standin <- function(...) {
  orders <- list(...)
  for (name in names(orders)) .C("standin_set", name, as.double(orders[[name]]))
  if (is.null(names(orders))) vapply(c(...), \(name) .C("standin_get", name, 0)[[2]], 0)
}

set_up_machine <- function(platforms, queries) {
  dyn.load(file.path(Sys.getenv("OCL_ICD_VENDORS"), "standin.so"))
  add <- function(thing, adder) {
    .C(adder, as.integer(thing$failure))
    for (name in names(thing$answers)) {
      answer <- thing$answers[[name]]
      .C(paste0("standin_", if (is.character(answer)) "text" else "number"), queries[name], answer)
    }
    for (device in thing$devices) add(device, "standin_add_device")
  }
  for (platform in platforms) add(platform, "standin_add_platform")
}

# Runs `f` in a new process whose only driver has these platforms. It must print nothing.
on_machine <- function(platforms, f, ...) {
  env <- c(OCL_ICD_VENDORS = standin_folder(), OCL_ICD_FILENAMES = "", ANYGPU_DEVICE = "")
  queries <- structure(as.integer(standin_queries), names = names(standin_queries))
  tools <- list(f = f, standin = standin, set_up_machine = set_up_machine)
  tools <- lapply(tools, `environment<-`, globalenv())
  run <- in_new_process(
    function(tools, machine, arguments) {
      list2env(tools, globalenv())
      do.call(tools$set_up_machine, machine)
      do.call(tools$f, arguments)
    },
    tools, list(platforms, queries), list(...),
    env = c(env, "_R_CHECK_LIMIT_CORES_" = "false")
  )
  expect_identical(run$printed, character())
  run$value
}
