# How cases are declared and timed, and how peers in other languages are run.

cases <- list()

# `measure()` gives named figures: "anygpu", and one for each name in `targets`, NA if absent.
# A target is the least ratio of the peer's figure to anygpu's.
case <- function(name, targets, measure, unit = "s") {
  cases[[length(cases) + 1]] <<- list(
    name = name,
    targets = targets,
    measure = measure,
    unit = unit
  )
}

label_of <- function(code) paste0("`", deparse1(code), "`")

# The median over `rounds` of the mean time of `calls` calls, once `is_right` has accepted a result.
# Collections that the calls set off are timed. The one between rounds is not.
time_it <- function(work, is_right, calls = 1, rounds = 7, finish = gpu_sync) {
  result <- work()
  stopifnot("the result is wrong" = isTRUE(is_right(result)))
  rm(result)
  median(replicate(rounds + 1, {
    gc()
    finish()
    start <- Sys.time()
    for (call in seq_len(calls)) {
      work()
    }
    finish()
    as.double(Sys.time() - start, units = "secs") / calls
  })[-1])
}

is_close <- function(x, y) max(abs(as_host(x) - y)) < 1e-12 * max(1, abs(y))

# Each program prints lines of a name and a figure, and leaves out the peers that it lacks.
read_figures <- function(command, arguments, peers = NULL, input = NULL) {
  lines <- if (nzchar(Sys.which(command))) {
    system2(command, shQuote(arguments), stdout = TRUE, input = input)
  }
  stopifnot("a peer failed" = is.null(attr(lines, "status")))
  figures <- as.numeric(sub(".* ", "", lines))
  names(figures) <- sub(" [^ ]*$", "", lines)
  if (is.null(peers)) figures else structure(figures[peers], names = peers)
}

python_peers <- function(work, n, calls = 1, peers = c("CuPy", "torch")) {
  read_figures("python3", c("tools/bench/peers.py", work, sprintf("%.0f", c(n, calls))), peers)
}

# A C++ program in this folder, whose first argument names its work.
compiled_peer <- function(name, arguments, sources = character()) {
  program <- file.path(tempdir(), name)
  if (!file.exists(program)) {
    system2(
      "c++",
      c(
        sprintf("-O2 -std=c++17 -Isrc tools/bench/%s.cpp", name),
        sprintf("src/%s.cpp", sources),
        "-ldl -pthread -o",
        shQuote(program)
      )
    )
  }
  unname(read_figures(program, arguments, arguments[1]))
}

# Plain C++ that calls OpenCL on the selected device.
native_peer <- function(work, n) {
  sources <- c("opencl/loader", "opencl/devices", "opencl/quiet", "opencl/signals",
    "system/library")
  compiled_peer("native", c(work, sprintf("%.0f", n), gpu_device()$id), sources)
}

# The CRAN package OpenCL, on the selected device: `measure(context)`, or NA.
cran_opencl <- function(measure) {
  if (!requireNamespace("OpenCL", quietly = TRUE)) {
    return(c("CRAN OpenCL" = NA))
  }
  devices <- unlist(lapply(OpenCL::oclPlatforms(), OpenCL::oclDevices, type = "all"))
  names <- vapply(devices, function(device) trimws(OpenCL::oclInfo(device)$name), "")
  device <- devices[[match(gpu_device()$driver_name, names)]]
  c("CRAN OpenCL" = measure(OpenCL::oclContext(device, precision = "double")))
}

peer_versions <- function() {
  toString(c(
    if (nzchar(Sys.which("python3"))) system2("python3", "tools/bench/peers.py", stdout = TRUE),
    if (nzchar(system.file(package = "OpenCL"))) paste("CRAN OpenCL", packageVersion("OpenCL"))
  ))
}
