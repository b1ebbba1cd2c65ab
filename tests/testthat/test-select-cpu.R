# What a CPU driver runs when "auto" took it, and what it leaves to R.

local_auto_cpu <- function(frame = parent.frame()) {
  skip_if_not(gpu_device("auto")$type == "cpu", "\"auto\" takes no CPU driver")
  local_device("auto", frame)
  skip_without_doubles()
}

long <- withr::with_seed(1, runif(2^18))

expect_idle <- function(code) {
  counts <- unlist(counting(code)[c("launches", "bytes_up", "bytes_down")])
  expect_equal(sum(counts), 0, label = deparse1(substitute(code)))
}

test_that("R does what it is faster at, with no transfer, and gives plain results", {
  local_auto_cpu()
  plain <- list(x = long, k = as.integer(long * 9), m = matrix(long, 8), short = c(a = 1, b = NA))
  plain$rising <- cumsum(long)
  arrays <- as_gpu(plain)
  expect_true(all(vapply(arrays, is_gpu, NA)))
  calls <- alist(
    sum(x), mean(x), sd(x), range(x, k), which.max(x), anyNA(x), cumsum(k), x^x, sin(x), x + long,
    x * 1:2, c(x, k), cbind(x, k), t(m), m[-1, ], x[k], `[<-`(x, k, 0), colSums(m), order(k),
    quantile(x), tabulate(k), rowsum(x, k), unique(k), as.integer(x), short + 1, is.na(short),
    Re(short), sort(short), ifelse(short > 0, 1, 2), x[5], sort(rising), match(k, 2:3),
    as.vector(m), `[<-`(x, 5, 0)
  )
  for (call in calls) {
    expect_idle(result <- eval(call, arrays))
    expect(identical(result, eval(call, plain)) && !is_gpu(result), deparse1(call))
  }
  expect_identical(as_host(arrays), plain)
})

test_that("the driver runs chains, the sums that end them, and sorting", {
  local_auto_cpu()
  x <- as_gpu(long)
  expect_idle(chain <- exp(x) * 2)
  expect_true(is_gpu(chain))
  counts <- counting(total <- sum(chain))
  expect_equal(total, sum(exp(long) * 2))
  expect_gt(counts$launches, 0)
  expect_lt(counts$bytes_down, 100)
  sorted <- sort(x)
  expect_true(is_gpu(sorted))
  expect_identical(as_host(sorted), sort(long))
  expect_true(as_host(as_gpu(0.1, "float") == 0.1))
})

test_that("a lazy result is computed once, straight into R's memory, with its warnings", {
  local_auto_cpu()
  root <- sqrt(as_gpu(long) - 0.5)
  want <- suppressWarnings(sqrt(long - 0.5))
  counts <- counting(expect_warning(place <- which.max(root), "NaNs produced"))
  expect_identical(place, which.max(want))
  expect_identical(counts$launches, 1)
  expect_lt(counts$bytes_down, 1000)
  expect_idle(expect_identical(root + 1, want + 1))
  expect_identical(expect_silent(as_host(gpu_sync(root))), want)

  written <- unclass(sqrt(as_gpu(long) - 0))
  written[[1]] <- 7
  expect_identical(as_host(as_gpu(written)), replace(sqrt(long), 1, 7))
})

test_that("an array shares its plain vector, yet neither changes the other", {
  local_auto_cpu()
  plain <- c(1L, 2L, 3L)
  x <- as_gpu(plain)
  `[<-`(as_host(x), 1, 0L)
  `attr<-`(as_host(x), "unit", "m")
  y <- x
  # R's own `[[<-` writes through the data pointer.
  y[[2]] <- 20L
  expect_identical(list(plain, as_host(x), sum(y)), list(1:3, 1:3, 24L))
  x[[1]] <- 10L
  expect_identical(list(plain, sum(x)), list(1:3, 15L))
  increment(gpu_inplace(x))
  expect_identical(list(plain, sum(x), as_host(x)), list(1:3, 18L, c(11L, 3L, 4L)))

  x <- as_gpu(plain)
  plain[3] <- 0L
  dim(x) <- c(1, 3)
  expect_identical(t(x), matrix(1:3))
  expect_idle(t(x))
})

test_that("code that only reads through the data pointer costs no upload", {
  local_auto_cpu()
  x <- as_gpu(long)
  expect_idle(expect_equal(stats::cor(x, x), 1))
  expect_idle(expect_true(is_gpu(x + 1)))
})

test_that("a device that is chosen by name runs all that it can", {
  local_auto_cpu()
  x <- as_gpu(c(1, 2))
  expect_true(with_gpu("cpu", is_gpu(x + 1)))
  expect_false(is_gpu(x + 1))
  run <- in_new_process(\() is_gpu(as_gpu(1:2) + 1L), env = c(ANYGPU_DEVICE = "Auto"))
  expect_false(run$value)
})

test_that("a worker that gpu_assign() gives the CPU still leaves work to R", {
  local_auto_cpu()
  cluster <- local_cluster(env = c(ANYGPU_DEVICE = ""), workers = 1)
  expect_identical(gpu_assign(cluster)$type, "cpu")
  expect_false(ask(cluster, anygpu::is_gpu(anygpu::as_gpu(1:2) + 1L)))
})
