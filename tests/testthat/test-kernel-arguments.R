test_that("an output left out has the shape of the first input", {
  m <- matrix(1:6, 2)
  expect_identical(axpy(x = m, y = 6:1, a = 2), 2 * m + 6:1)
  expect_identical(axpy(x = numeric(), y = numeric(), a = 2), numeric())
  lengths <- each("global float *out, global const float4 *p", "out[i] = p[i].x + p[i].w;")
  expect_identical(lengths(p = matrix(1:8, 4)), c(5, 13))
  expect_identical(lengths(p = 1:8), c(5, 13))
})

test_that("an output starts as zeros unless the kernel is sure to set it", {
  bodies <- list(
    "if (x[i] > 1) out[i] = 9;" = c(0, 9),
    "out[i] += x[i];" = 1:2,
    "out[i] = out[i] + 1;" = c(1, 1),
    "if (i) return; out[i] = 9;" = c(9, 0),
    "i = 1; if (x[get_global_id(0)] > 1) out[i] = 9;" = c(0, 9),
    "size_t j = i / 2; out[j] = 9;" = c(9, 0),
    "(i) /= 2; out[i] = 9;" = c(9, 0)
  )
  for (body in names(bodies)) {
    increment(gpu_output(2, fill = 77))
    kernel <- each("global int *out, global const int *x", body)
    expect_identical(kernel(x = 1:2), as.integer(bodies[[body]]), label = body)
  }
  expect_false("fill" %in% steps_of(axpy(x = 1, y = 1, a = 1)))
})

test_that("gpu_output() gives a new array of the parameter's type", {
  expect_identical(increment(gpu_output(c(2, 2), fill = 4)), matrix(5L, 2, 2))
  expect_identical(each("global float *x", "")(gpu_output(2, NA)), c(NA_real_, NA))
  expect_identical(each("global uchar *x", "x[i] = i;")(gpu_output(2, NULL)), as.raw(0:1))
  expect_identical(dim(each("global int2 *x", "")(gpu_output(3:4))), 2:4)
  expect_refusal(increment(gpu_output(2, 0.5)), "argument", "`fill` of `x` has the value 0.5")
  for (dim in list(-1, 1.5, NA, "2", numeric())) {
    expect_refusal(gpu_output(dim), "argument", "`dim`")
  }
  expect_refusal(gpu_output(1, 1:2), "argument", "`fill`")
})

test_that("an array given as an output is copied, with its attributes", {
  for (x in list(c(a = 1L, b = 2L), as_gpu(c(a = 1L, b = 2L)))) {
    result <- increment(x)
    expect_identical(is_gpu(result), is_gpu(x))
    expect_identical(as_host(list(x, result)), list(c(a = 1L, b = 2L), c(a = 2L, b = 3L)))
  }
  expect_identical(is_gpu(increment(1L, .gpu = TRUE)), on_device())
})

test_that("several outputs come as a named list, and `outputs` makes the rest inputs", {
  parameters <- "global int *a, global int *b, global int *x"
  body <- "a[i] = x[i] + 1; b[i] = x[i] * 2;"
  expect_identical(each(parameters, body)(0, 0, 5), list(a = 6L, b = 10L, x = 5L))
  expect_identical(each(parameters, body, outputs = c("b", "a"))(x = 5), list(a = 6L, b = 10L))
  expect_refusal(each(parameters, body)(x = 5), "argument", "`a` .* is missing. It is an output")
})

test_that("an input with no const is never changed, and is copied only if it might be", {
  helpers <- c(
    "int get(global int *p, size_t i) { return p[i]; }",
    "void put(global int *p) { *p = 9; }"
  )
  make <- function(body) {
    each("global int *out, global int *x", body, before = helpers, outputs = "out")
  }
  x <- as_gpu(1:2)
  writes <- c(
    "x[i] = 9;",
    "(x[i])++;",
    "--x[i];",
    "*x += 1;",
    "put(x);",
    "put(&x[i]);",
    "atomic_inc(x);",
    "global int *p = x; p[i] = 9;",
    "*(x + i) = 9;",
    "i[x] = 9;",
    "((global uint *)x)[i] = 9;",
    "*x++ = 9;",
    "global int *p; p = &x[0] + i; *p = 9;",
    "vstore2((int2)9, 0, x);",
    "put((x));",
    "(i ? out : x)[0] = 9;"
  )
  for (body in writes) {
    make(body)(gpu_output(2), x, .global = 1)
    expect_identical(as_host(x), 1:2, label = body)
  }
  reads <- make(
    "
    global int *row = x + i;
    if (x[i]) out[i] = get(x, i) + (3 & *row) + ((global int2 *)x)->y + vload2(0, &x[0]).x;"
  )
  expect_false("copy" %in% steps_of(result <- reads(x = x)))
  expect_identical(as_host(result), c(5L, 7L))
})

test_that("an input is not changed by a kernel that casts its const away", {
  writes <- c(
    "((global int *)x)[i] = 9;",
    "global int *p = (global int *)(x + i); *p = 9;",
    "atomic_inc((global int *)&x[i]);",
    "typedef global int *Pointer; ((Pointer)x)[i] = 9;",
    "global int *p = i > 9 ? 0 : (global int *)x; p[i] = 9;",
    "struct { global int *p; } s; s.p = (global int *)x; s.p[i] = 9;",
    "*(i + (global int *)x) = 9;"
  )
  x <- as_gpu(1:2 + 0L)
  for (body in writes) {
    each("global const int *x", body)(x)
    expect_identical(as_host(x), 1:2, label = body)
  }
  reads <- each("global int *out, global const int *x", "
    global int2 *pairs = (global int2 *)x;
    out[i] = pairs[0].y + *(i ? x : x + 1) + ((size_t)x & 1);")
  expect_false("copy" %in% steps_of(result <- reads(x = x)))
  expect_identical(as_host(result), 4:3)
})

test_that("gpu_inplace() leaves alone a value that byte code is still using", {
  change <- compiler::cmpfun(function() {
    x <- as_gpu(1:2 + 0L)
    x - if (is.null(increment(gpu_inplace(x)))) x
  })
  expect_identical(as_host(change()), c(-1L, -1L))
})

test_that("gpu_inplace() on the host uses the variable's own memory", {
  skip_if_not(capabilities("profmem"))
  local_device("host")
  x <- integer(100)
  increment(gpu_inplace(x))
  address <- tracemem(x)
  increment(gpu_inplace(x))
  expect_identical(list(tracemem(x), x[1]), list(address, 2L))
  untracemem(x)
})

test_that("gpu_inplace() runs thousands of launches on the same buffers", {
  skip_without_device()
  step <- each("global int *to, global const int *from", "to[i] = from[i] + 1;")
  a <- as_gpu(integer(100))
  b <- as_gpu(integer(100))
  steps <- steps_of(
    for (i in 1:1000) {
      step(gpu_inplace(b), a)
      step(gpu_inplace(a), b)
      gpu_sync(a, b)
      is_gpu(a)
    }
  )
  expect_identical(steps, "launch")
  expect_identical(as_host(a), rep(2000L, 100))
  expect_null(expect_invisible(step(gpu_inplace(a), b)))
})

test_that("gpu_inplace() changes no other variable", {
  sharers <- list(identity, list, unclass, \(x) structure(x, note = 1), \(x) (function(y) y)(x))
  for (share in sharers) {
    x <- as_gpu(integer(100))
    y <- share(x)
    increment(gpu_inplace(x))
    expect_identical(c(x[[1]], unlist(y)[[1]]), 1:0)
    if (is.list(y)) {
      next
    }
    increment(gpu_inplace(y))
    increment(gpu_inplace(y))
    expect_identical(c(x[[1]], y[[1]]), 1:2)
  }
  x <- as_gpu(0L)
  inside <- function(own) {
    increment(gpu_inplace(own))
    increment(gpu_inplace(x))
    c(own[[1]], x[[1]])
  }
  expect_identical(c(inside(x), x[[1]]), c(1L, 1L, 0L))
  x <- as_gpu(1:4)
  each("global int *to, global const int *from", "to[i] = from[3 - i];")(gpu_inplace(x), x)
  expect_identical(as_host(x), 4:1)
})

test_that("gpu_inplace() is seen after R has read or written the array", {
  x <- as_gpu(1:100)
  expect_identical(sum(x), 5050L)
  x[1] <- 0L
  increment(gpu_inplace(x))
  expect_identical(c(x[[1]], sum(x)), c(1L, 5149L))
})

test_that("gpu_inplace() updates as x[] <- does", {
  halve <- each("global float *x", "x[i] /= 2;")
  negate <- each("global float2 *x", "x[i] = -x[i];")
  cases <- list(
    list(increment, c(a = 1.0), 2L),
    list(increment, matrix(TRUE), 2L),
    list(halve, 1:2, c(0.5, 1)),
    list(negate, 1 + 2i, -1 - 2i),
    list(each("global uchar *x", "x[i]++;"), 7L, 8L),
    list(each("global char *x", "x[i]--;"), as.raw(0), as.raw(255))
  )
  for (case in cases) {
    expected <- case[[2]]
    expected[] <- case[[3]]
    for (x in list(case[[2]], as_gpu(case[[2]]))) {
      was_gpu <- is_gpu(x)
      case[[1]](gpu_inplace(x))
      expect_identical(list(as_host(x), is_gpu(x)), list(expected, was_gpu))
    }
  }
})

test_that("gpu_inplace() needs a variable that it may change", {
  x <- locked <- 1L
  lockBinding("locked", environment())
  expect_refusal(gpu_inplace(x[1]), "argument", "name of a variable")
  expect_refusal(gpu_inplace(), "argument", "name of a variable")
  expect_refusal(increment(gpu_inplace(absent)), "argument", "can't find the variable `absent`")
  expect_refusal(increment(gpu_inplace(locked)), "argument", "locked")
  two <- each("global int *a, global int *b", "")
  expect_refusal(two(gpu_inplace(x), gpu_inplace(x)), "argument", "twice")
  expect_refusal(axpy(x = gpu_inplace(x), y = 1, a = 1), "argument", "is an input")
})

test_that("a bad argument is named, and the next call works", {
  add <- each("global int *out, global const int *x, int n", "out[i] = x[i] + n;")
  expect_refusal(add(x = 1), "argument", "`n` \\(int n\\) is missing")
  expect_refusal(add(0, 1, 2, 3), "argument", "too many arguments. It takes \\(out, x, n\\)")
  expect_refusal(add(x = 1, m = 2), "argument", "no parameter `m`")
  expect_refusal(add(x = 1, n = 1, global = 1), "argument", "no parameter `global`")
  bad <- list(
    text = "1",
    "a list" = list(1),
    "a factor" = factor(1),
    "2.5" = 2.5,
    "NULL" = NULL,
    complex = 1i,
    raw = raw(1),
    "2147483648" = 2^31
  )
  for (kind in names(bad)) {
    expect_refusal(add(x = bad[[kind]], n = 1), "argument", paste0("`x`.*", kind))
    expect_refusal(add(x = 1, n = bad[[kind]]), "argument", paste0("`n`.*", kind))
  }
  expect_refusal(add(x = 1, n = 1:2), "argument", "takes 1 number, not 2")
  expect_refusal(add(x = 1, n = gpu_output(1)), "argument", "by value")
  expect_refusal(add(x = gpu_local(1), n = 1), "argument", "not a `local` pointer")
  expect_refusal(add(x = 1, n = 1, .gpu = NA), "argument", "`.gpu`")
  expect_error(add(x = stop("the user's own"), n = 1), "the user's own")
  expect_identical(as_host(add(x = c(TRUE, NA), n = as_gpu(0))), c(1L, NA))
})
