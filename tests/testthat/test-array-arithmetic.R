test_that("operators are R's on every pair of awkward values", {
  arithmetic <- c("+", "-", "*", "/", "%/%")
  logic <- c("==", "<", ">=", "&", "|")
  for (type in c("double", "integer")) {
    pairs <- awkward_pairs(type)
    calls <- calls_of(c(arithmetic, logic, "pmin"), x, y)
    expect_like_r(pairs, calls = calls, mixes_missing = type == "double")
    expect_like_r(pairs, x^y, tolerance = 1e-15, mixes_missing = TRUE)
    expect_like_r(pairs, pmax(x, y, na.rm = TRUE), -x, !x, x^2, mixes_missing = TRUE)
  }
  expect_like_r(awkward_pairs("integer"), x %% y)
  # R's remainder is right only while long double holds the multiple of `y` exactly.
  modest <- with(awkward_pairs("double"), data.frame(x, y)[!(abs(x / y) > 2^10) %in% TRUE, ])
  expect_like_r(as.list(modest), x %% y, mixes_missing = TRUE)
  expect_like_r(awkward_pairs("logical", "double"), x * y, x != y, mixes_missing = TRUE)
  expect_like_r(awkward_pairs("logical", "integer"), x + y, xor(x, y), -x, pmin(x, x), y > 0)
})

test_that("functions are R's on awkward values, and keep NA apart from NaN", {
  x <- list(x = c(awkward$double, withr::with_seed(1, rnorm(300, sd = 3))))
  expect_like_r(x, calls = calls_of(c(
    "abs", "sign", "floor", "ceiling", "trunc", "round", "sqrt", "is.na", "is.nan", "is.finite",
    "is.infinite", "Arg"
  ), x))
  expect_like_r(x, round(x, 2), round(x, -1), round(x, digits = 1))
  expect_like_r(x, tolerance = 2e-15, calls = c(quote(signif(x, 3)), quote(log(x, 3)), calls_of(c(
    "exp", "expm1", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan",
    "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"
  ), x)))
  # Away from their zeros, where no relative error is small.
  x <- list(x = c(NA, NaN, Inf, -Inf, -2:3, -7.25, -0.5, 0.25, 0.5, 0.1, 30.3, 171.25))
  expect_like_r(x, tolerance = 1e-12, calls = calls_of(c(
    "sinpi", "cospi", "tanpi", "gamma", "lgamma", "digamma", "trigamma"
  ), x))
  expect_like_r(list(x = awkward$integer), abs(x), sign(x), floor(x), round(x, -1), sqrt(x),
    is.na(x))
})

test_that("complex arithmetic is R's", {
  withr::local_seed(1)
  random <- \() complex(real = rnorm(300), imaginary = rnorm(300))
  inputs <- list(z = c(random(), NA, 0, -4, 1i), w = c(random(), 2, 1, -1i, 0), x = rnorm(304))
  expect_like_r(inputs, z - x, z == w, Re(z), Im(z), Conj(z), is.na(z), mixes_missing = TRUE)
  expect_like_r(
    inputs, z * w, z / w, z^w, z^3, Mod(z), Arg(z), sqrt(z), exp(z), log(z), sin(z), cos(z), tan(z),
    sum(w), mean(z, na.rm = TRUE), cumsum(w),
    tolerance = 1e-14, mixes_missing = TRUE
  )
  expect_like_r(inputs, z < w, floor(z), gamma(z), cummax(z), may_read = TRUE)
})

test_that("inverse functions of complex numbers take R's side of each branch cut", {
  parts <- c(0, -0, outer(c(1e-200, 1e-9, 0.3, 1 - 1e-9, 1, 1.25, 7, 1e9), c(1, -1)))
  z <- c(outer(parts, parts, \(x, y) complex(real = x, imaginary = y)), NA, 1e200 - 3e199i)
  calls <- calls_of(c("asin", "acos", "atan", "asinh", "acosh", "atanh"), z)
  expect_like_r(list(z = z), calls = calls, tolerance = 1e-14, mixes_missing = TRUE)
})

test_that("complex numbers are rounded as in R", {
  withr::local_seed(1)
  random <- \() rnorm(300) * 10^sample(-3:4, 300, TRUE)
  z <- complex(real = c(random(), NA, NaN, Inf, 0, 2.5), imaginary = c(random(), 1:3 / 7, 0, -0.5))
  expect_like_r(list(z = z), round(z), round(z, 2), round(z, -1))
  expect_like_r(
    list(z = c(z, 1.2345e300 + 1.2345e299i, 1.2345e-305i)), signif(z), signif(z, 2),
    tolerance = 2e-15
  )
})

test_that("single precision stays single, keeps NA, and meets doubles as a double", {
  skip_without_device()
  x <- as_gpu(c(NA, NaN, 1.5, -4), "float")
  for (f in list(\(x) x * 2 + 1, \(x) -x / 2, abs, \(x) pmax(x, 0), cumsum, \(x) x^2,
    \(x) x[4:1])) {
    expect_output(print(f(x)), "<gpu_array> float")
    expect_true(identical(as_host(f(x)), f(c(NA, NaN, 1.5, -4))))
  }
  expect_identical(as_host(as_gpu(0.1, "float") == 0.1), TRUE)
  expect_true(identical(c(sum(x), max(x[-1]), mean(x, na.rm = TRUE)), c(NA, NaN, -1.25)))
  skip_without_doubles()
  expect_identical(as_host(x[3:4] + as_gpu(0.1)), c(1.5, -4) + 0.1)
  expect_identical(as_host(x[3:4] * 1e300), c(1.5, -4) * 1e300)
  expect_identical(as_host(pmax(x[3:4], 1e-300)), c(1.5, 1e-300))
})

test_that("lengths and attributes follow R's rules", {
  inputs <- list(
    x = structure(1:602, names = paste0("x", 1:602), note = "a"), short = c(a = 1L, b = 2L),
    three = 1:3, none = integer(), one = matrix(5L),
    m = structure(matrix(1:602, 7, dimnames = list(letters[1:7], NULL)), note = "b", more = 1),
    day = as.Date("2020-01-01")
  )
  expect_like_r(
    inputs, x + short, short - x, x * three, m + x, x + m, m > x, x == 1:602, 602:1 + m, -m, !m,
    -(m > 0), !(m > 0), abs(m), is.na(m), pmax(m, 300L), pmin(3L, x), ifelse(m > 9L, x, 0L)
  )
  expect_like_r(
    inputs, x + none, m + t(m), m + 1:1000, one + x, x + "a", x + NULL, x + list(1),
    pmin(x, three),
    may_read = TRUE
  )
  # Before R 4.3, no class can give way to another's operators.
  if (getRversion() >= "4.3") {
    expect_like_r(inputs, x + ts(1:602), day + three, three * data.frame(a = 1:3), may_read = TRUE)
  }
})

test_that("ifelse() takes its type from the branches that it uses, and needs no others", {
  inputs <- list(p = rep(c(TRUE, FALSE, NA), 300), all = rep(TRUE, 900), x = 1:900)
  expect_like_r(
    inputs, ifelse(p, x, 0.5), ifelse(all, x, 0.5), ifelse(all, x, stop("unused")),
    ifelse(p, x, stop("used")), ifelse(x - 1L, 1:2, 1:1000)
  )
  expect_like_r(inputs, ifelse(p, "yes", "no"), may_read = TRUE)
})

test_that("random expressions are R's, for awkward values and lengths", {
  withr::local_seed(1)
  # These are exact, and none can tell NA from NaN or the sign of a zero that R leaves open.
  random_call <- function(depth) {
    if (depth == 0) {
      return(sample(list(quote(x), quote(y), quote(i), quote(p), 2, -0.5, 3L), 1)[[1]])
    }
    name <- sample(c("+", "-", "*", "/", "<", "==", "&", "|", "pmax", "abs", "sqrt", "is.na"), 1)
    arity <- if (name %in% c("abs", "sqrt", "is.na")) 1 else 2
    as.call(c(as.name(name), replicate(arity, random_call(depth - sample(depth, 1)), FALSE)))
  }
  for (n in c(0, 1, 13, 257, 1025, 10007)) {
    mixed <- \(type, usual) ifelse(runif(n) < 0.3, sample(awkward[[type]], n, TRUE), usual)
    inputs <- list(
      x = as.double(mixed("double", rnorm(n))), y = runif(n),
      i = as.integer(mixed("integer", sample(-9:9, n, TRUE))), p = sample(awkward$logical, n, TRUE)
    )
    calls <- replicate(4, call("+", random_call(5), quote(i)), FALSE)
    expect_like_r(inputs, calls = calls, mixes_missing = TRUE)
  }
})

test_that("log() takes its base wherever that is written", {
  expect_like_r(
    list(x = c(1, 9, 20), b = c(2, 3, 4)),
    log(base = 3, x), log(base = 3, x = x), log(3, x = x), log(base = b, x), log(x = x, 3),
    log(x, base = 3), log(x, b), lapply(3, log, x = x), lapply(list(x), log, base = 3),
    (\(...) log(...))(base = 3, x),
    tolerance = 1e-14
  )
})
