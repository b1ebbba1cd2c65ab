# Most test kernels use float and int, so that they also run on devices with no doubles.

# A kernel with these parameters, in whose body `i` is the work-item's id.
each <- function(parameters, body, ..., before = NULL) {
  gpu_kernel(c(before, sprintf(
    "kernel void k(%s) { size_t i = get_global_id(0); %s }", parameters, body
  )), ...)
}

copier <- function(type, ...) {
  each(sprintf("global %1$s *out, global const %1$s *x", type), "out[i] = x[i];", ...)
}

axpy <- each(
  "global float *out, global const float *x, global const float *y, float a",
  "out[i] = a * x[i] + y[i];"
)

increment <- each("global int *x", "x[i] += 1;")

# Writes each text or raw vector to its name under a new folder, and gives the folder.
local_files <- function(files, folder = "kernels", frame = parent.frame()) {
  root <- file.path(withr::local_tempdir(.local_envir = frame), folder)
  for (name in names(files)) {
    path <- file.path(root, name)
    dir.create(dirname(path), recursive = TRUE, showWarnings = FALSE)
    if (is.raw(files[[name]])) writeBin(files[[name]], path) else writeLines(files[[name]], path)
  }
  root
}

parameters_of <- function(kernel) {
  arguments <- names(formals(kernel))
  arguments[!startsWith(arguments, ".")]
}
