# Each kernel in kernels/host takes (out, in): see slots.h there.
run_corpus_kernel <- function(kernel, global) {
  declaration <- capture.output(kernel)[3]
  withr::local_seed(1)
  input <- if (grepl("float|double", declaration)) {
    runif(4096, -4, 4)
  } else {
    round(runif(4096, 1 - 2^31, 2^31 - 1)) + if (grepl("uint", declaration)) 2^31 else 0
  }
  kernel(gpu_output(4096), input, .global = global)
}

corpus_global <- function(lines, name) {
  above <- lines[grep(paste0("void ", name, "("), lines, fixed = TRUE) - 1]
  note <- grep("^// launch: global = ", above, value = TRUE)
  if (length(note) == 0) 256 else scan(text = sub(".*= ", "", note), quiet = TRUE)
}

for (file in list.files(test_path("kernels", "host"), "[.]cl$", full.names = TRUE)) {
  test_that(paste("the host agrees with the device on", basename(file)), {
    skip_without_device()
    skip_without_doubles()
    program <- gpu_program(file = file)
    for (name in names(program)) {
      global <- corpus_global(readLines(file), name)
      expected <- run_corpus_kernel(program[[name]], global)
      actual <- with_gpu("host", run_corpus_kernel(program[[name]], global))
      type <- sub("^ *global (\\w+) .*", "\\1", capture.output(program[[name]])[2])
      tolerance <- c(float = 1e-4, double = 1e-11, int = 0, uint = 0)[[type]]
      is_close <- actual == expected | abs(actual - expected) <= tolerance * pmax(1, abs(expected))
      agrees <- is_close %in% TRUE | (is.na(actual) & is.na(expected))
      expect_identical(unique((which(!agrees) - 1) %% 16), numeric(), label = paste(name, "slots"))
      expect_gt(length(unique(expected)), 2)
    }
  })
}

test_that("text that C++ reads otherwise has OpenCL's meaning", {
  local_device("host")
  kernel <- each(
    "global int *x, int n",
    "
    int4 v = (int4)(1, 2, 3, 4), less = v < 3;
    int new = 'a', class = sizeof('a');
    x[0] = v.x; x[1] = less.y; x[2] = 1 << n; x[3] = new + class; x[4] = (less ? v : -v).w;
    x[5] = INT_MAX + n; x[6] = n / (n - 33);"
  )
  expect_identical(
    kernel(integer(7), 33, .global = 1)[1:6],
    c(1L, -1L, 2L, 101L, -4L, -2147483616L)
  )
})

# Intel's and NVIDIA's drivers disagree with PoCL where the product overflows, and Intel's also
# where the terms differ in sign, so R is the judge.
test_that("mad_sat() saturates the exact result", {
  local_device("host")
  withr::local_seed(1)
  kernel <- each(
    "global uint *out, global const uint4 *x",
    "out[i] = mad_sat(x[i].x, x[i].y, x[i].z);"
  )
  x <- matrix(round(runif(400) * c(2^32 - 1, 3, 2^32 - 1, 0)), 4)
  expect_identical(kernel(x = x), pmin(x[1, ] * x[2, ] + x[3, ], 2^32 - 1))
  signed <- each(
    "global long *out, global const int4 *x",
    "out[i] = mad_sat(x[i].x, x[i].y, x[i].z);"
  )
  x <- matrix(round(runif(400, -1, 1) * c(2^31 - 1, 3, 2^31 - 1, 0)), 4)
  expect_identical(signed(x = x), pmax(pmin(x[1, ] * x[2, ] + x[3, ], 2^31 - 1), -2^31))
  wide <- each("global long *x", "x[i] = mad_sat(x[i], 3L, LONG_MIN) >> 12;")
  expect_identical(wide(c(2^62, -1, 1.5 * 2^62)), c(2^50, -2^51, 2^51 - 1))
})

test_that("the host follows the specification where some drivers don't", {
  local_device("host")
  table <- "constant union { int a; uchar b[4]; } u = {.b = {1, 2}};"
  kernel <- each("global double *x", before = table, "
    int sign_of_gamma;
    lgamma_r(0.5, &sign_of_gamma);
    vstore2(normalize((double2)0), 0, x);
    x[2] = sign_of_gamma; x[3] = 1 / sign(-0.0); x[4] = u.a; x[5] = smoothstep(0.0, 3.0, 1.0);")
  expect_equal(kernel(rep(9, 6), .global = 1), c(0, 0, 1, -Inf, 513, 7 / 27), tolerance = 1e-15)
})

test_that("the language's version follows -cl-std", {
  local_device("host")
  version <- \(...) each("global int *x", "x[i] = __OPENCL_C_VERSION__;", ...)(0)
  expect_identical(c(version(), version(options = "-cl-std=CL2.0")), c(120L, 200L))
})

test_that("what is not covered is named, and the program's other kernels run", {
  local_device("host")
  program <- gpu_program(c(
    "kernel void fine(global int *x) { x[0] = 1; }",
    "kernel void wave(global int *x) { x[0] = sub_group_reduce_add(1); }"
  ))
  expect_refusal(
    program$wave(0, .global = 1, .local = 1),
    "unsupported",
    "<source>:2.*sub_group_reduce_add"
  )
  expect_identical(program$fine(0), 1L)
})

test_that("a barrier that only some work-items reach is an error", {
  local_device("host")
  kernel <- each("global int *x", "if (i == 1) return; barrier(CLK_LOCAL_MEM_FENCE);")
  expect_refusal(kernel(1:4, .global = 4, .local = 4), "device", "barrier")
})

test_that("any number of threads gives the same result", {
  local_device("host")
  withr::local_seed(1)
  x <- sample(1000, 2e6, replace = TRUE) + 0
  for (threads in c(1, 2, 7)) {
    withr::local_options(anygpu.threads = threads)
    expect_true(identical(axpy(gpu_output(2e6, 1), x, x, 2), 3 * x))
    expect_true(identical(increment(gpu_output(2e6, 5)), rep(6L, 2e6)))
  }
})

test_that("an endless kernel can be interrupted, and the next call works", {
  local_device("host")
  endless <- each("volatile global int *x", "while (x[i] == 0) {}")
  endless(1L)
  withr::defer(setTimeLimit())
  # A time limit is noticed wherever Ctrl-C is.
  expect_error(
    {
      setTimeLimit(elapsed = 0.2)
      endless(integer(8))
    },
    "time limit"
  )
  setTimeLimit()
  expect_identical(endless(1L), 1L)
})

test_that("with no compiler, anygpu's own kernels run, and others point to fallback", {
  skip_on_os("windows")
  makevars <- withr::local_tempfile(lines = paste0("CXX", c("", 11, 14, 17, 20), " = absent-c++"))
  env <- c(ANYGPU_DEVICE = "host", R_MAKEVARS_USER = makevars)
  run <- in_new_process(env = env, cache = withr::local_tempfile(), increment, f = function(other) {
    density <- gpu_kernel(file = "demo/density.cl", package = "anygpu")
    peak <- \(real) {
      density(gpu_output(1), 0, 0, c(1, 0, 0), 1, 2 * pi, .global = c(1, 1), .real = real)
    }
    list(c(peak("double"), peak("float")), tryCatch(other(1L), anygpu_error_unsupported = identity))
  })
  expect_equal(run$value[[1]], c(1, 1), tolerance = 1e-6)
  expect_match(conditionMessage(run$value[[2]]), "needs a C\\+\\+ compiler.*`fallback =`")
  expect_identical(run$printed, character())
})

test_that("with no program on the PATH, the wait for the compiler ends", {
  skip_on_os("windows")
  local_device("host")
  withr::local_options(anygpu.cache_dir = withr::local_tempfile())
  kernel <- each("global int *x", "x[i] = 404;")
  withr::local_envvar(PATH = withr::local_tempdir())
  expect_refusal(kernel(1L), "unsupported", "needs a C\\+\\+ compiler")
})

test_that("the host states its limits on nesting and on a chain of `else if`", {
  local_device("host")
  blocks <- \(n) each("global int *x", paste(strrep("{", n), "x[i] = 7;", strrep("}", n)))
  expect_identical(blocks(390)(0L), 7L)
  expect_refusal(blocks(401)(0L), "build", "<source>:1: .* may nest 400 deep")
  chain <- function(n) {
    each("global int *x", paste0(strrep("if (i == 1) x[i] = 1; else ", n), "x[i] = 7;"))
  }
  expect_identical(chain(500)(0:1), c(7L, 1L))
  expect_refusal(chain(4097)(0L), "unsupported", "<source>:1: .* over 4096 `else if`.*fallback")
})
