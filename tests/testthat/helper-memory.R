# Leaves `bytes` of device memory for new work.
local_spare_memory <- function(bytes, frame = parent.frame()) {
  gc()
  withr::local_options(anygpu.memory_limit = gpu_memory()[["in_use"]] + bytes, .local_envir = frame)
}
