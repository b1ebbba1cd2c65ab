# The stand-in driver fails each call in turn.

# Runs in the new process. `work` is tried with its first call failing, then its second, and so on.
# After each try, `check` gets the error's message, or NULL. Gives the functions that failed.
fail_each_call <- function(work, check, before = \() NULL, codes = -5) {
  for (code in codes) {
    for (call in seq_len(5000)) {
      before()
      standin(fail_in = call, code = code)
      outcome <- tryCatch(work(), anygpu_error = identity)
      is_past_the_end <- standin("fail_in") > 0
      standin(fail_in = 0)
      if (!isTRUE(outcome) && !inherits(outcome, c("anygpu_error_device", "anygpu_error_memory"))) {
        stop("Call ", call, " gave ", toString(outcome))
      }
      if (!check(if (!isTRUE(outcome)) conditionMessage(outcome))) {
        stop("Damage after call ", call, ": ", toString(outcome))
      }
      if (is_past_the_end) break
    }
    stopifnot(is_past_the_end, isTRUE(outcome))
  }
  functions <- strsplit(.C("standin_functions", "")[[1]], " ")[[1]]
  split(functions, factor(standin(paste0("failed:", functions)) > 0, c(TRUE, FALSE)))
}
environment(fail_each_call) <- globalenv()

listing_functions <- c("GetPlatformIDs", "GetPlatformInfo", "GetDeviceIDs", "GetDeviceInfo")

test_that("a failed query leaves a device out, and never describes it wrongly", {
  found <- on_machine(one_card, function() {
    # Each fork lists the devices anew.
    listing <- function(call) {
      parallel::mccollect(parallel::mcparallel({
        standin(fail_in = call, code = -6)
        list(gpu_device(), standin("fail_in") > 0, as_host(as_gpu(1:3)))
      }))[[1]]
    }
    lists <- list(listing(1))
    while (!lists[[1]][[2]]) lists <- c(list(listing(length(lists) + 1)), lists)
    lists
  })
  expect_gt(length(found), 30)
  devices <- unique(lapply(found, `[[`, 1))
  expect_identical(vapply(devices, `[[`, "", "name"), c("Acme 9000", "host"))
  expect_identical(unique(lapply(found, `[[`, 3)), list(1:3))
})

test_that("whichever call fails, arrays stay whole, nothing leaks, and the next call works", {
  printer <- each("global int *x", "if (x[i] < 0) printf(\"never\");")
  running <- on_machine(one_card, fail_each_call, increment, printer, f = function(each, add, say) {
    options(anygpu.threads = 2)
    # An odd length is launched in two parts, and the large one is moved by two threads.
    n <- 70001
    large <- as.double(seq_len(3e5))
    kept <- as_gpu(seq_len(n))
    counter <- as_gpu(integer(n))
    work <- function() {
      add(gpu_inplace(counter))
      gpu_sync()
      all(
        identical(as_host(add(kept)), seq_len(n) + 1L),
        identical(add(gpu_output(3, fill = 4)), rep(5L, 3)), identical(say(1:2), 1:2),
        identical(as_host(as_gpu(as_gpu(large), "int")), seq_along(large))
      )
    }
    # The driver's objects and our buffers, with the pool emptied.
    holdings <- function() {
      gc(full = FALSE)
      withr::with_options(list(anygpu.memory_limit = 1), try(as_gpu(1), silent = TRUE))
      c(standin("live"), gpu_stats()[["buffers"]])
    }
    work()
    held <- holdings()
    each(work, codes = c(-5, -6), check = function(error) {
      is_named <- is.null(error) || grepl("^Acme 9000 .* \\(CL_OUT_OF_\\w+\\)\\.$", error)
      is_whole <- identical(as_host(kept), seq_len(n)) && var(as_host(counter)) == 0
      is_named && is_whole && work() && identical(holdings(), held)
    })
  })

  starting <- on_machine(one_card, fail_each_call, f = function(each) {
    lose <- function() {
      x <- as_gpu(1)
      standin(ends_work = 1)
      try(as_host(x), silent = TRUE)
      standin(ends_work = 0)
    }
    # A context that nothing holds is released when it is replaced.
    restart <- function() {
      lose()
      gc(full = FALSE)
      identical(as_host(as_gpu(2)), 2)
    }
    restart()
    each(restart, \(error) as_host(as_gpu(2)) == 2, codes = -6)

    # A probe measures the struct. On a new context it is built again, or loaded from the cache.
    kernel <- gpu_kernel("typedef struct { int a; } s; kernel void k(global s *x) { x->a = 0; }")
    run <- \() identical(kernel(as.raw(1:4)), raw(4))
    run()
    each(run, \(error) run(), before = restart)
    each(\() gpu_kernel_info(kernel)$max_work_group > 0, \(error) run(), before = function() {
      restart()
      options(anygpu.cache_dir = tempfile())
    })

    broken <- gpu_kernel("kernel void k(global int *x) { x[0] = nothing; }")
    refuse <- \() tryCatch(broken(1L), anygpu_error_build = \(x) grepl("nothing", x$message))
    each(refuse, \(error) refuse(), before = restart)
  })
  skip_if(nzchar(Sys.getenv("ANYGPU_TORTURE")), "stray collections shift the order of the calls")
  never_failed <- intersect(running[["FALSE"]], starting[["FALSE"]])
  expect_setequal(never_failed, listing_functions)
})

test_that("whenever the device is lost, it is named, and gpu_use() gets a working one", {
  failed <- on_machine(one_card, fail_each_call, increment, f = function(each, add) {
    options(anygpu.threads = 2)
    large <- as.double(seq_len(3e5))
    work <- \() identical(add(1:300), 2:301) && identical(as_host(as_gpu(large)), large)
    work()
    standin(loses = 1)
    each(work, function(error) {
      # A loss in the last calls shows only at the next.
      if (is.null(error)) error <- tryCatch(work(), anygpu_error_device = conditionMessage)
      gpu_use()
      (isTRUE(error) || startsWith(error, "Acme 9000 was lost")) && work() &&
        gpu_device()$name == "Acme 9000"
    })
  })
  expect_true("EnqueueNDRangeKernel" %in% failed[["TRUE"]])
})

test_that("a command that fails takes the arrays that R had not read, and no others", {
  machine <- list(fake_platform("Acme", fake_device("First", "Acme"), fake_device("Next", "Acme")))
  found <- on_machine(machine, increment, f = function(add) {
    said <- \(code) tryCatch(code, anygpu_error_device = conditionMessage)
    unread <- as_gpu(1:3)
    read <- as_gpu(4:6)
    serialize(read, NULL)
    standin(ends_work = 1)
    errors <- c(
      said(gpu_sync(add(unread))), said(as_host(unread)), said(add(unread)), said(as_gpu(unread))
    )
    again <- list(gpu_device()$name, is_gpu(read), as_host(add(as_gpu(read))))
    .C("standin_refuse_to_start", 1L, -2L)
    standin(ends_work = 1)
    said(add(1L))
    list(
      errors = errors, again = again, gone = said(gpu_use("First")),
      other = list(gpu_use(), gpu_device()$name, add(1L))
    )
  })
  expect_match(found$errors, "^First was lost.*likely cause.*gpu_use.*CL_OUT_OF_RESOURCES")
  expect_identical(found$again, list("First", FALSE, 5:7))
  expect_match(found$gone, "First failed to start (CL_DEVICE_NOT_AVAILABLE)", fixed = TRUE)
  expect_identical(found$other, list("auto", "Next", 2L))
})

test_that("an update that can't be finished is never read as if it were whole", {
  found <- on_machine(one_card, increment, f = function(add) {
    said <- \(code) tryCatch(code, anygpu_error_device = conditionMessage)
    x <- as_gpu(integer(70001))
    other <- as_gpu(1:3)
    standin("fail_from:EnqueueNDRangeKernel" = 2, code = -5)
    list(said(add(gpu_inplace(x))), said(as_host(x)), as_host(other))
  })
  expect_match(found[[1]], "Acme 9000 failed to launch")
  expect_match(found[[2]], "part of the way through")
  expect_identical(found[[3]], 1:3)
})
