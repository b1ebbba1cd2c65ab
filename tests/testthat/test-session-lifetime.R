# Runs for as long as x[0] is 0, which is for ever.
endless <- each("volatile global int *x", "while (x[0] == 0) {}")

# callr fails unless the process ends by itself, with status 0.
test_that("R quits cleanly with live arrays, and work that is being compiled or never ends", {
  skip_without_device()
  skip_if_not(gpu_device()$type == "cpu", "an endless kernel would take a GPU from its users")
  for (kernel in list(increment, endless)) {
    run <- in_new_process(kernel, env = c(POCL_KERNEL_CACHE = "0"), f = function(kernel) {
      assign("x", kernel(as_gpu(integer(1001))), globalenv())
      "done"
    })
    expect_identical(run, list(value = "done", printed = character()))
  }
})

test_that("the package unloads and reloads while a kernel runs", {
  skip_without_device()
  skip_if_not(gpu_device()$type == "cpu", "an endless kernel would take a GPU from its users")
  run <- in_new_process(endless, f = function(kernel) {
    x <- kernel(as_gpu(0L))
    path <- getNamespaceInfo("anygpu", "path")
    unloadNamespace("anygpu")
    library.dynam.unload("anygpu", path)
    gc()
    library(anygpu)
    is_gpu(x)
  })
  expect_identical(run, list(value = TRUE, printed = character()))
})

test_that("R quits cleanly during a build that was interrupted", {
  calls <- on_machine(one_card, function() {
    kernel <- gpu_kernel(sprintf("kernel void k(global int *x) { x[0] = %d; }", Sys.getpid()))
    standin("interrupt:BuildProgram" = 1, "pause:BuildProgram" = 0.5)
    tryCatch(kernel(1L), interrupt = \(condition) "caught")
  })
  expect_identical(calls, "caught")
})

test_that("arrays outlive unloading and reloading the package and its library", {
  skip_without_device()
  source <- "kernel void k(global int *x) { x[get_global_id(0)] += 1; }"
  run <- in_new_process(source, f = function(source) {
    x <- as_gpu(1:3)
    values <- list()
    for (round in 1:3) {
      x <- gpu_kernel(source)(x)
      garbage <- as_gpu(1)
      path <- getNamespaceInfo("anygpu", "path")
      unloadNamespace("anygpu")
      if (round > 1) library.dynam.unload("anygpu", path)
      rm(garbage)
      gc()
      values[[round]] <- sum(x)
      library(anygpu)
    }
    list(values, is_gpu(x), gpu_stats()[["buffers"]])
  })
  expect_identical(run, list(value = list(list(9L, 12L, 15L), TRUE, 1), printed = character()))
})

test_that("a read that checks for interrupts works while the library is unloaded", {
  skip_without_device()
  run <- in_new_process(function() {
    x <- as_gpu(rep(1L, 1e6))
    path <- getNamespaceInfo("anygpu", "path")
    unloadNamespace("anygpu")
    library.dynam.unload("anygpu", path)
    Sys.sleep(0.05) # Checks are at least 0.02 s apart.
    list(sum(unclass(x)), isNamespaceLoaded("anygpu"))
  })
  expect_identical(run, list(value = list(1000000L, FALSE), printed = character()))
})

test_that("mclapply() does new work on the host, and tells how to reach the parent's arrays", {
  skip_without_device()
  skip_on_os("windows")
  run <- in_new_process(increment, f = function(add) {
    x <- add(as_gpu(1:3))
    read <- as_gpu(4:6)
    serialize(read, NULL)
    parallel::mclapply(1:2, mc.cores = 2, function(i) {
      refusal <- tryCatch(add(x), anygpu_error_fork = conditionMessage)
      list(gpu_device()$type, add(i), as_host(add(read)), grepl("as_host", refusal))
    })
  })
  expect_identical(run$value, lapply(2:3, \(sum) list("host", sum, 5:7, TRUE)))
})

test_that("100,000 mixed calls leave the host's and the device's memory flat", {
  skip_if_not(file.exists("/proc/self/statm"), "only Linux tells the memory in use")
  run <- in_new_process(increment, axpy, f = function(add, axpy) {
    x <- as_gpu(integer(100))
    use <- NULL
    for (round in 1:10000) {
      n <- c(1, 7, 100, 300, 1009)[round %% 5 + 1]
      y <- as_gpu(seq_len(n))
      add(gpu_inplace(x))
      as_host(axpy(x = y, y = as_gpu(y, "float"), a = 2))
      add(gpu_output(n, fill = 1))
      try(add("text"), silent = TRUE)
      gpu_sync(y)[n]
      if (round %% 1000 != 0) next
      gc()
      pages <- scan("/proc/self/statm", quiet = TRUE)[2]
      use <- rbind(use, c(host = 4096 * pages, gpu_memory()))
    }
    list(use = use, calls = x[1], buffers = gpu_stats()[["buffers"]])
  })$value
  expect_identical(max(abs(diff(run$use[, "in_use"]))), 0)
  expect_lt(max(run$use[, "pooled"]), 2^26)
  expect_identical(run[-1], list(calls = 10000L, buffers = 2 * on_device()))
  skip_if(nzchar(Sys.getenv("ASAN_OPTIONS")), "AddressSanitizer holds freed memory back")
  # Heaps grow in a few steps, but a leak shows in every period. This one is 16 bytes a call.
  expect_lt(median(diff(run$use[, "host"])), 160000)
})
