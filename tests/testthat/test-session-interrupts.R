# The stand-in driver sends SIGINT from inside a call that it does not let end. It has also replaced
# R's handler, as CPU drivers do.

test_that("a build can be interrupted, with handlers that are heard, and made again", {
  found <- on_machine(one_card, increment, f = function(add) {
    as_gpu(1)
    console <- Sys.readlink("/proc/self/fd/2")
    standin("interrupt:BuildProgram" = 1, "hold:BuildProgram" = 1)
    is_heard <- FALSE
    caught <- tryCatch(interrupt = \(condition) TRUE, withCallingHandlers(
      add(1L),
      interrupt = \(condition) is_heard <<- Sys.readlink("/proc/self/fd/2") == console
    ))
    standin("hold:BuildProgram" = 0)
    list(caught, is_heard, add(1L))
  })
  expect_identical(found, list(TRUE, TRUE, 2L))
})

test_that("waits and transfers can be interrupted, and leave every array whole", {
  found <- on_machine(one_card, increment, f = function(add) {
    options(anygpu.threads = 2)
    stops <- function(code, call, ...) {
      standin(...)
      .C("standin_set", paste0("interrupt:", call), 1)
      on.exit(do.call(standin, lapply(list(...), \(order) 0)))
      tryCatch(is.null(force(code)) && FALSE, interrupt = \(condition) TRUE)
    }
    x <- as_gpu(integer(70001))
    large <- as_gpu(seq_len(2e7))
    add(gpu_inplace(x))
    stopped <- c(
      stops(gpu_sync(), "GetEventInfo", "hold:GetEventInfo" = 1),
      stops(as_host(x), "GetEventInfo", "hold:GetEventInfo" = 1),
      stops(repeat add(gpu_inplace(x)), "GetEventInfo", "hold:GetEventInfo" = 1),
      stops(as_gpu(seq_len(2e7)), "EnqueueWriteBuffer", "pause:EnqueueWriteBuffer" = 0.05),
      stops(as_gpu(numeric(1e7)), "EnqueueWriteBuffer", "pause:EnqueueWriteBuffer" = 0.05),
      stops(as_host(large), "EnqueueReadBuffer", "pause:EnqueueReadBuffer" = 0.05)
    )
    gc()
    list(stopped, var(as_host(x)), identical(as_host(large), 1:2e7), gpu_stats()[["buffers"]])
  })
  expect_identical(found, list(rep(TRUE, 6), 0, TRUE, 2))
})

test_that("no buffer is freed while the device works, since NVIDIA's driver would wait for it", {
  small <- list(fake_platform("Acme", fake_device("Small", "Acme", memory = 2^24)))
  found <- on_machine(small, increment, f = function(add) {
    garbage <- as_gpu(raw(2^23))
    x <- as_gpu(1L)
    add(gpu_inplace(x))
    standin("hold:GetEventInfo" = 1)
    rm(garbage)
    gc()
    standin("interrupt:GetEventInfo" = 1)
    caught <- tryCatch(as_gpu(raw(2^22)), interrupt = \(condition) TRUE)
    freed <- standin("calls:ReleaseMemObject")[[1]]
    standin("hold:GetEventInfo" = 0)
    list(caught, freed, as_host(gpu_sync(x)), gpu_memory()[["pooled"]] <= 2^22)
  })
  expect_identical(found, list(TRUE, 0, 2L, TRUE))
})

test_that("an interrupt that meets a garbage collection leaks no buffer", {
  found <- on_machine(one_card, function() {
    # R checks for interrupts after each collection.
    upload <- compiler::cmpfun(function() {
      gctorture(TRUE)
      on.exit(gctorture(FALSE))
      as_gpu(seq_len(2e7))
    })
    as_gpu(1)
    standin("interrupt:EnqueueWriteBuffer" = 1)
    caught <- tryCatch(upload(), interrupt = \(condition) TRUE)
    gc()
    list(caught, gpu_stats()[["buffers"]])
  })
  expect_identical(found, list(TRUE, 0))
})

test_that("R code that a kernel's call runs can be interrupted, unless the caller says not", {
  skip_on_os("windows")
  run <- in_new_process(increment, f = function(add) {
    went_on <- function() {
      tools::pskill(Sys.getpid(), tools::SIGINT)
      for (i in 1:1e5) identity(i)
      reached <<- TRUE
      1L
    }
    reaches <- function(code) {
      reached <<- FALSE
      tryCatch(list(code, repeat Sys.sleep(0.01)), interrupt = \(condition) reached)
    }
    c(reaches(add(went_on())), reaches(suspendInterrupts(add(went_on()))))
  })
  expect_identical(run$value, c(FALSE, TRUE))
})

test_that("an interrupt runs R's options for it, and a handler that resumes gets a clear error", {
  found <- on_machine(one_card, function() {
    x <- as_gpu(1)
    read <- function() {
      standin("hold:GetEventInfo" = 1, "interrupt:GetEventInfo" = 1)
      on.exit(standin("hold:GetEventInfo" = 0))
      as_host(x)
    }
    refusal <- tryCatch(
      withCallingHandlers(read(), interrupt = \(condition) invokeRestart("resume")),
      anygpu_error_unsupported = conditionMessage
    )
    # callr's handlers would take the interrupt first, and R runs a finalizer with none.
    heard <- FALSE
    reg.finalizer(new.env(), function(dead) {
      options(interrupt = \() invokeRestart("hear"))
      heard <<- withRestarts(allowInterrupts(read()), hear = \() TRUE)
    })
    gc()
    list(refusal, heard, as_host(x))
  })
  expect_match(found[[1]], "can't be resumed")
  expect_identical(found[-1], list(TRUE, 1))
})

test_that("a time limit ends a wait with R's own error", {
  found <- on_machine(one_card, function() {
    x <- as_gpu(1)
    standin("hold:GetEventInfo" = 1)
    setTimeLimit(elapsed = 0.2)
    error <- tryCatch(as_host(x), error = conditionMessage)
    standin("hold:GetEventInfo" = 0)
    list(error, as_host(x))
  })
  expect_identical(found, list("reached elapsed time limit", 1))
})

test_that("the host's compiler can be interrupted", {
  skip_on_os("windows")
  folder <- local_files(list(compiler = c(
    "kill -INT $ANYGPU_TEST_PARENT", "while [ -e kernels.cpp ]; do sleep 0.1; done; exit 1"
  )))
  writeLines(paste0(c("CXX", "CXX17"), " = sh ", folder, "/compiler"), file.path(folder, "vars"))
  run <- in_new_process(increment, folder, cache = folder, f = function(add, folder) {
    gpu_use("host")
    settings <- c(R_MAKEVARS_USER = file.path(folder, "vars"), ANYGPU_TEST_PARENT = Sys.getpid())
    caught <- withr::with_envvar(settings, tryCatch(add(1L), interrupt = \(condition) TRUE))
    list(caught, add(1L))
  })
  expect_identical(run, list(value = list(TRUE, 2L), printed = character()))
})
