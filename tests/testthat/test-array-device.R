# What laziness and fusion promise.

test_that("a chain with a reduction is one pass, with no temporary array", {
  skip_without_device()
  x <- as_gpu(1:1000, "float")
  steps <- gpu_profile(total <- sum(abs(x - 3) * 2 + x))
  expect_identical(total, sum(abs(1:1000 - 3) * 2 + 1:1000))
  expect_identical(unique(steps$name[steps$kind == "launch"]), "reduce")
  expect_identical(counting(y <- exp(-x / 2) + x)[c("launches", "buffers")],
    list(launches = 0, buffers = 0))
  expect_identical(steps_of(gpu_sync(y)), "launch")
})

test_that("device arrays are values", {
  changes <- list(
    \(x) `[<-`(x, 1, 0L), \(x) `[<-`(structure(x, note = 1), 1, 0L), \(x) `[[<-`(x, 1, 0L),
    \(x) `[<-`(setNames(x, 1:4), 1, 0L), \(x) `[<-`(`dim<-`(x, c(2, 2)), 1, 1, 0L),
    \(x) unclass(x) * 0L, function(x) {
      increment(gpu_inplace(x))
      x - 2L
    }
  )
  for (change in changes) {
    for (make in list(\() as_gpu(1:4), \() as_gpu(0:3) + 1L)) {
      x <- make()
      pending <- x * 2L
      expect_identical(change(x)[[1]], 0L)
      expect_identical(as_host(list(x, pending)), list(1:4, 1:4 * 2L))
    }
  }
  x <- as_gpu(1:4)
  pending <- x * 2L
  increment(gpu_inplace(x))
  # R's own `[[<-` writes through the data pointer.
  x[[1]] <- 9L
  plain <- c(1L, 1L, 1L, 1L)
  later <- x + plain
  x[[2]] <- plain[1] <- 0L
  expect_identical(as_host(list(pending, later, x + 0L)),
    list(1:4 * 2L, c(10L, 4:6), c(9L, 0L, 4:5)))
})

test_that("an operator takes over only an operand that nothing else can see", {
  uses <- list(
    \(x) list(x + 1L, x), \(...) list(`+`(..., 1L), ..1), \(...) list(..1 + 1L, ..1),
    \(x) list(do.call(`+`, list(x, 1L)), x), \(x) list(lapply(list(x), `+`, 1L)[[1]], x),
    \(x) list(`attr<-`(x, "note", NULL) + 1L, x), \(x) list((y <- x + 0L) + 1L, y),
    \(x) list(unclass(x) + as_gpu(1L), x)
  )
  for (use in c(uses, lapply(uses, compiler::cmpfun))) {
    expect_identical(as_host(use(as_gpu(0:99) + 1L)), list(2:101, 1:100))
  }
})

test_that("a million steps need no deep stack, few buffers and few builds", {
  skip_without_device()
  skip_on_cran()
  x <- as_gpu(1:10, "float")
  gc()
  steps <- counting({
    for (step in 1:1e6) x <- x + 1
    gpu_sync(x)
    gc()
  })
  expect_identical(as_host(x), 1:10 + 1e6)
  expect_lte(steps$builds, 2)
  expect_identical(steps$buffers, 0)
})

test_that("a shared subexpression is computed at most twice", {
  skip_without_device()
  x <- as_gpu(1:1000)
  doubled <- x
  # As a tree, this has 2^100 nodes.
  for (step in 1:100) doubled <- pmax(doubled, doubled)
  expect_identical(as_host(doubled), 1:1000)
  shared <- abs(x - 500L)
  uses <- lapply(1:4, \(k) gpu_profile(sum(shared * k))$name)
  expect_identical(vapply(uses, \(names) sum(names == "map") > 0, NA), c(FALSE, TRUE, FALSE, FALSE))
  expect_identical(counting(gpu_sync(shared))$launches, 0)
})

test_that("optim() builds a likelihood's kernel once", {
  skip_without_device()
  skip_without_doubles()
  data <- withr::with_seed(1, list(x = rnorm(999), y = rbinom(999, 1, 0.4)))
  loss <- \(b, x, y) -sum(y * (b[1] + b[2] * x) - log1p(exp(b[1] + b[2] * x)))
  steps <- counting(fit <- optim(0:1 / 2, loss, x = as_gpu(data$x), y = as_gpu(data$y)))
  expect_equal(fit$par, optim(0:1 / 2, loss, x = data$x, y = data$y)$par, tolerance = 1e-6)
  expect_lte(steps$builds, 1)
})

test_that("a warning comes once, from the call that brings its result to R", {
  skip_without_device()
  x <- as_gpu(c(-1, 4), "float")
  expect_silent(bad <- gpu_sync(sqrt(x)))
  good <- sqrt(abs(x))
  worse <- gpu_sync(log(good - 1.5))
  expect_silent(as_host(good))
  after <- bad + 1
  expect_warning(sum(after), "NaNs produced")
  expect_silent(as_host(list(after, bad)))
  expect_warning(unclass(worse)[[1]], "NaNs produced")
  i <- as_gpu(.Machine$integer.max) + 1L
  for (step in 1:2000) i <- i + 1L
  expect_identical(capture_warnings(as_host(i)), "NAs produced by integer overflow")
})

test_that("there is room for a result that R reads through its data pointer", {
  skip_without_device()
  gc()
  withr::local_options(anygpu.memory_limit = gpu_memory()[["in_use"]] + 3.5 * 2^22)
  x <- as_gpu(seq_len(2^20))
  for (k in 1:10) expect_identical(length(serialize(x + k, NULL)) > 2^22, TRUE)
})

test_that("a profile names the call that read an array", {
  skip_without_device()
  x <- as_gpu(1:1000)
  mine <- \(x) unique(x + 1L)
  environment(mine) <- globalenv()
  steps <- gpu_profile(list(mine(x), as.character(x)[[1]], paste(x * 2L)))
  calls <- unique(steps$call[steps$kind == "download"])
  expect_true(all(c("unique(x + 1L)", "paste(x * 2L)") %in% calls))
})

test_that("a device with no doubles leaves them to R, and says so once", {
  apple <- list(fake_platform("Apple", fake_device("M2", "Apple", extensions = "")))
  found <- on_machine(apple, function() {
    said <- 0
    values <- withCallingHandlers(
      list(as_gpu(c(0.1, 0.2)) * 3, as_gpu(1:2) / 3L, colMeans(as_gpu(diag(2L) > 0))),
      anygpu_message = function(message) {
        said <<- said + 1
        invokeRestart("muffleMessage")
      }
    )
    list(as_host(values), said, is_gpu(as_gpu(1:2)[c(2, 1)] > 1))
  })
  expect_identical(found, list(list(c(0.1, 0.2) * 3, 1:2 / 3L, c(0.5, 0.5)), 1, TRUE))
})

test_that("operands on two devices are an error that names both", {
  pair <- list(fake_platform("Acme", fake_device("One", "Acme"), fake_device("Two", "Acme")))
  error <- on_machine(pair, function() {
    tryCatch(as_gpu(1) + with_gpu(2, as_gpu(1)), anygpu_error_device = conditionMessage)
  })
  expect_match(error, "device 1 \\(One\\).*device 2 \\(Two\\)")
})

test_that("attaching is silent in either order with Matrix, whose objects keep their methods", {
  skip_if_not_installed("Matrix")
  for (first in c(TRUE, FALSE)) {
    run <- in_new_process(first, f = function(first) {
      if (first) detach("package:anygpu")
      library(Matrix)
      library(anygpu)
      sparse <- Matrix(c(0, 2, 0, 0, 3, 0), 2, sparse = TRUE)
      list(
        rowSums(sparse), diag(sparse), which(sparse > 0), as_host(colSums(as_gpu(diag(2)))),
        pmin(1:3, 2L), order(c(2, 1)), ifelse(TRUE, 1, stop("unused")), outer(1:2, 1:2)
      )
    })
    values <- list(c(3, 2), c(0, 0), c(2L, 5L), c(1, 1), c(1L, 2L, 2L), 2:1, 1, 1:2 %o% 1:2)
    expect_identical(run, list(value = values, printed = character()))
  }
})

test_that("attaching leaves an error in an argument its class", {
  run <- in_new_process(function() {
    fail <- \() stop(errorCondition("no", class = "mine"))
    generics <- list(which, ifelse, rowSums, diag, var, sweep, pmin, order, \(y) outer(1, y))
    list(all(sapply(generics, \(f) tryCatch(f(fail()), mine = \(error) TRUE))), diag(nrow = 2))
  })
  expect_identical(run$value, list(TRUE, base::diag(2)))
})
