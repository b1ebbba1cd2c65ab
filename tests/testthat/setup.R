withr::local_options(anygpu.cache_dir = tempfile("cache"), .local_envir = teardown_env())
