awkward <- c(NA, NaN, Inf, -Inf, 0, -0, 5e-324, .Machine$double.xmax, pi)

samples <- list(
  awkward, c(NA, 0L, .Machine$integer.max, -.Machine$integer.max), c(TRUE, NA, FALSE),
  complex(real = awkward, imaginary = rev(awkward)), as.raw(0:255), 1:1000, c(a = 1, b = 2),
  numeric(), integer(), logical(), complex(), raw(), matrix(0, 0, 3), array(1:24, 2:4), array(1:2),
  matrix(1:6 / 2, 2, dimnames = list(r = c("a", "b"), NULL)), structure(1, note = list("kept")),
  factor(c("u", NA, "v")), as.Date("2020-02-29"), dist(1:4), ts(1:8, frequency = 4), table(c(1, 1))
)

test_that("a round trip is identical to the bit", {
  for (x in samples) {
    there <- as_gpu(x)
    expect_identical(is_gpu(there), on_device())
    expect_true(identical(as_host(there), x, num.eq = FALSE, single.NA = FALSE))
    expect_false(is_gpu(as_host(there)))
  }
})

test_that("large arrays come back whole, on any number of threads", {
  skip_without_device()
  withr::local_seed(1)
  x <- runif(2500009)
  for (threads in c(1, 2, 5)) {
    withr::local_options(anygpu.threads = threads)
    expect_true(identical(as_host(as_gpu(x)), x))
    expect_true(identical(as_host(as_gpu(1:4000002, "float3")), as.double(1:4000002)))
    expect_refusal(as_gpu(c(numeric(3e6), 0.5), "int"), "argument", "value 0.5")
  }
})

test_that("every OpenCL type keeps the values that it can hold", {
  limits <- list(
    char = c(-128L, 127L), short = c(-32768L, 32767L), ushort = c(0L, 65535L),
    int = c(NA, 2147483647L), uint = c(0, 2^32 - 1), long = c(-2^63, 2^63 - 1024),
    ulong = c(0, 2^64 - 2048), half = c(NA, NaN, -Inf, -0, 65504, 2^-24, 1 + 2^-10),
    float = c(NA, NaN, Inf, -0, 2^-149, 2^127), float3 = 1:6 / 2, int4 = 1:8
  )
  for (type in names(limits)) {
    back <- as_host(as_gpu(as.double(limits[[type]]), type))
    expect_true(identical(back, limits[[type]], num.eq = FALSE), label = type)
  }
  expect_identical(as_host(as_gpu(c(0, 255), "uchar")), as.raw(c(0, 255)))
  expect_identical(as_host(as_gpu(c(1 + 2i, NA), "float2")), c(1 + 2i, NA))
  expect_identical(as_host(as_gpu(c(1 + 2^-11, 1 + 3 * 2^-11), "half")), c(1, 1 + 2^-9))
})

test_that("a value that does not fit is an error, from a plain or a device array", {
  misfits <- list(
    int = 2.5, int = 2^31, int = NaN, uint = -1, uint = NA_real_, char = 128, long = 2^63,
    float = 1e39, half = 65520
  )
  for (i in seq_along(misfits)) {
    for (x in list(misfits[[i]], as_gpu(misfits[[i]]))) {
      expect_refusal(as_gpu(x, names(misfits)[i]), "argument", "`x` has the value .* does not fit")
    }
  }
  expect_refusal(as_gpu(1:5, "float4"), "argument", "takes 4 to an element")
  expect_refusal(as_gpu(1, "real"), "argument", "`type`")
  expect_refusal(as_gpu(1i, "int"), "argument", "complex")
  expect_refusal(as_gpu("a"), "argument", "not text")
  expect_refusal(as_gpu(factor(1), "float"), "argument", "not a factor")
})

test_that("the device converts as the host does", {
  skip_without_device()
  skip_without_doubles()
  values <- list(
    double = c(NA, NaN, -Inf, -0, 1 / 3, 1e38), float = c(NA, NaN, Inf, 0.5),
    int = c(NA, -5, 2^31 - 1), double = c(NA, -7, -2^31, 2^24), float = c(NA, 3, 2^30)
  )
  for (i in seq_along(values)) {
    plain <- with_gpu("host", as_gpu(values[[i]], names(values)[i]))
    for (type in c("double", "float", if (i > 2) "int")) {
      converted <- as_gpu(as_gpu(plain, names(values)[i]), type)
      expected <- with_gpu("host", as_gpu(plain, type))
      expect_true(identical(as_host(converted), expected, num.eq = FALSE), label = paste(i, type))
    }
  }
  x <- as_gpu(runif(1000))
  expect_lte(counting(as_gpu(x, "float"))$bytes_down, 4)
})

test_that("lists and data frames are walked", {
  x <- list(a = 1:3, b = list("text", NULL, iris), c = sum)
  there <- as_gpu(x, "float")
  expect_identical(is_gpu(there$b[[3]]$Species), on_device())
  expect_identical(as_host(there)$a, c(1, 2, 3))
  times <- data.frame(time = .POSIXct(1.7e9 + 30), level = factor("a"))
  expect_identical(as_host(as_gpu(times, "float")), times)
  expect_identical(as_host(as_gpu(x)), x)
  expect_identical(.row_names_info(as_host(as_gpu(iris))), .row_names_info(iris))
})

test_that("the class is gpu_array and the implicit class", {
  skip_without_device()
  for (x in Filter(Negate(is.object), samples)) {
    expect_identical(class(as_gpu(x)), c("gpu_array", .class2(x)))
  }
  expect_identical(class(as_gpu(factor(1))), "factor")
})

test_that("any function reads a device array, and gives base R's result", {
  withr::local_seed(1)
  m <- matrix(rnorm(600), 100, dimnames = list(NULL, letters[1:6]))
  readers <- list(
    sum, range, summary, cor, colMeans, t, rev, sort, unique, as.data.frame, as.vector, as.integer,
    \(x) x[-1, 2:3], \(x) x[[17]], \(x) 2 * x + 1, exp, \(x) apply(x, 1, max), crossprod, paste,
    \(x) coef(lm(x[, 1] ~ x[, 2])), \(x) vapply(x, abs, 0), \(x) cbind(x, 1), \(x) x > 0, head
  )
  for (read in readers) {
    expect_equal(suppressMessages(as_host(read(as_gpu(m)))), read(m), tolerance = 1e-14)
  }
})

test_that("a few elements are read alone, and many bring the array down once", {
  skip_without_device()
  x <- as_gpu(as.double(1:1e5))
  expect_identical(counting(ends <- .subset(x, c(7, 1e5)))$bytes_down, 16)
  expect_identical(ends, c(7, 1e5))
  expect_lt(counting(for (i in 1:5000) x[[i]])$bytes_down, 8e5 + 1000)
  expect_identical(counting(sum(unclass(x)))$bytes_down, 0)
  expect_identical(as_gpu(1:9, "int3")[5:9], 5:9)
})

test_that("the storage is seen through R's wrappers, and the class proves nothing", {
  skip_without_device()
  x <- as_gpu(1:1000)
  counts <- counting({
    wrapped <- list(unclass(x), structure(x, note = 1), setNames(x, 1:1000))
    result <- increment(wrapped[[3]])
  })
  expect_true(all(vapply(wrapped, is_gpu, NA)))
  expect_identical(counts$bytes_up + counts$bytes_down, 0)
  expect_identical(as_host(result), setNames(2:1001, 1:1000))
  plain <- structure(1:3, class = class(x))
  expect_false(is_gpu(plain))
  expect_identical(list(as_host(plain), increment(plain)), list(1:3, 2:4))
})

test_that("arrays are values, and kernels see what R wrote", {
  skip_without_device()
  for (n in c(3, 1000)) {
    x <- as_gpu(integer(n))
    y <- x
    y[1] <- 5L
    z <- structure(y, note = 1)
    z[2] <- 7L
    first <- lapply(list(x, y, z), \(array) as.vector(increment(array))[1:2])
    expect_identical(first, list(c(1L, 1L), c(6L, 1L), c(6L, 8L)))
    expect_identical(counting(increment(y))$bytes_up, 0)
  }
})

test_that("what R writes into a narrow array is not rounded", {
  skip_without_device()
  x <- as_gpu(c(1, 2), "float")
  x[[1]] <- 0.1
  y <- as_gpu(1:2, "short")
  y[1] <- 100000L
  expect_identical(as_host(as_gpu(x)), c(0.1, 2))
  expect_identical(as_host(increment(y)), c(100001L, 3L))
})

test_that("a saved array opens whole, with no anygpu", {
  skip_on_cran()
  path <- withr::local_tempfile()
  saveRDS(as_gpu(samples), path)
  expect_identical(as_host(readRDS(path)), samples)
  read <- callr::r(\(path) list(readRDS(path), loadedNamespaces()), list(path))
  expect_identical(as_host(read[[1]]), samples)
  expect_false("anygpu" %in% read[[2]])
})

test_that("gpu_sync() gives its first argument, invisibly", {
  x <- as_gpu(1:3)
  expect_identical(as_host(expect_invisible(gpu_sync(x, as_gpu(1)))), 1:3)
  expect_null(gpu_sync())
})

test_that("a forked child works on the host, and can't hang on its parent's device", {
  skip_without_device()
  skip_on_os("windows")
  run <- in_new_process(increment = increment, function(increment) {
    x <- as_gpu(1:3)
    child <- parallel::mcparallel(list(
      gpu_device()$type, as_gpu(1),
      tryCatch(as_host(x), anygpu_error_fork = \(error) "refused"),
      tryCatch(increment(x), anygpu_error_fork = \(error) "refused")
    ))
    c(parallel::mccollect(child)[[1]], list(as_host(x)))
  })
  expect_identical(run$value, list("host", 1, "refused", "refused", 1:3))
})
