withr::local_options(anygpu.cache_dir = tempfile("cache"), .local_envir = teardown_env())

# A CPU driver that "auto" took would leave most work to R. Child processes choose it by name too.
if (is_auto(current_choice()) && gpu_device()$type == "cpu") {
  withr::local_envvar(ANYGPU_DEVICE = "cpu", .local_envir = teardown_env())
  local_device("cpu", teardown_env())
}
