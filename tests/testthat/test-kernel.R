test_that("a kernel is a function of its parameters, made with no device", {
  counts <- counting(kernel <- each("global float *out, constant int *in, local int *t, int n", ""))
  expect_identical(parameters_of(kernel), c("out", "in", "t", "n"))
  expect_identical(counts$builds, 0)
  expect_identical(
    capture.output(kernel),
    c(
      "<gpu_kernel> k, from <source>",
      "  global float *out  output, optional",
      "  constant int *in   input",
      "  local int *t       local",
      "  int n              value"
    )
  )
})

test_that("the design's example gives R's answer", {
  skip_without_doubles()
  kernel <- each(
    "global double *out, global const double *x, global const double *y, double a",
    "out[i] = a * x[i] + y[i];"
  )
  y <- c(pi, NA, Inf, 1e-300, -1)
  expect_identical(kernel(x = 1:5, y = y, a = 2), 2 * (1:5) + y)
})

test_that("parameters may have the names of R's keywords and functions", {
  names <- c("in", "repeat", "function", "next", "NA", "TRUE", "_x", "missing", "c", "invisible")
  kernel <- each(
    paste0("global int *list, ", toString(paste("int", names))),
    paste("list[i] =", paste(names, collapse = " + "), ";")
  )
  expect_identical(do.call(kernel, c(list(0), setNames(as.list(1:10), names))), 55L)
})

test_that("kernels are chosen by name", {
  source <- c("kernel void a(global int *x) { x[0] = 1; }", "kernel void b(global int *y) {}")
  expect_identical(lapply(gpu_program(source), parameters_of), list(a = "x", b = "y"))
  expect_identical(parameters_of(gpu_kernel(source, name = "b")), "y")
  expect_refusal(gpu_kernel(source), "argument", "several kernels: `a`, `b`")
  expect_refusal(gpu_kernel(source, name = "z"), "argument", "`z`, but .* are `a`, `b`")
  expect_refusal(gpu_kernel("int f() { return 1; }"), "argument", "no kernel")
  expect_refusal(gpu_kernel("blur.cl"), "argument", "pass it as `file`")
  expect_refusal(gpu_program(source, outputs = list(z = "x")), "argument", "`outputs` names `z`")
  expect_refusal(gpu_program(source, outputs = "x"), "argument", "named by kernel")
  expect_refusal(gpu_kernel(source[1], outputs = "y"), "argument", "can write only to `x`")
})

test_that("a kernel may have the name of a built-in function", {
  for (name in c("step", "dot", "rotate")) {
    kernel <- gpu_kernel(sprintf("kernel void %s(global int *x) { x[0] = 4; }", name))
    expect_identical(kernel(0), 4L)
  }
})

test_that("a saved kernel runs after its files are gone", {
  folder <- local_files(list(
    k.cl = c("#include \"n.h\"", "kernel void k(global int *x) { x[0] += N + M; }"),
    n.h = "#define N 10"
  ))
  path <- withr::local_tempfile()
  saveRDS(gpu_kernel(file = file.path(folder, "k.cl"), defines = c(M = 5)), path)
  unlink(folder, recursive = TRUE)
  expect_identical(in_new_process(\(path) readRDS(path)(1L), path)$value, 16L)
})

test_that("a kernel saved in format 1 still runs, and a later format is refused", {
  kernel <- readRDS(test_path("saved", "kernel-format-1.rds"))
  expect_identical(kernel(x = c(1, 2)), c(13, 16))
  environment(kernel)$.kernel$program$format <- 99L
  expect_refusal(kernel(x = 1), "unsupported", "later release")
})

test_that("a failed build shows the compiler's words at the user's file and line", {
  folder <- local_files(list(
    "my blur.cl" = c(
      "#include <anygpu.cl>",
      "#include \"lib/edge.h\"",
      "kernel void k(global int *x) {",
      "  x[0] = first_unknown;",
      "}"
    ),
    "lib/edge.h" = c("/* two", "lines */", "int f() { return second_unknown; }")
  ))
  kernel <- gpu_kernel(file = file.path(folder, "my blur.cl"), defines = c(A = 1))
  expect_refusal(kernel(0L), "build", "lib/edge.h:3:[^\n]*second_unknown")
  writeLines(c("#if 0", "skipped", "#endif"), file.path(folder, "lib", "edge.h"))
  kernel <- gpu_kernel(file = file.path(folder, "my blur.cl"))
  expect_refusal(kernel(0L), "build", "my blur.cl:4:[^\n]*first_unknown")
  expect_refusal(
    gpu_kernel("\nkernel void k(global int *x) { x[0] = 1;")(0L),
    "build",
    "<source>:2"
  )
  expect_refusal(each("global Unknown *x", "")(0L), "build", "Unknown")
  expect_identical(increment(1L), 2L)
})

test_that("a slip anywhere in a source is a build error with its line", {
  kernel <- "kernel void k(global int *x) { x[0] = 1; }"
  slips <- c(
    "constant int a = 1",
    "int f() { return 1;",
    "int f(int a { return a; }",
    "/* open",
    "#if 1",
    "#endif",
    "#if 1 +\n#endif",
    "kernel void other(global int *y) { y[0] = 1;"
  )
  for (slip in slips) {
    expect_refusal(gpu_kernel(c(slip, kernel), name = "k")(0L), "build", "<source>:[12]:")
  }
  expect_refusal(gpu_kernel(sub(")", "", kernel))(0L), "build", "<source>:1:")
})

test_that("gpu_kernel_info() gives the kernel's limits", {
  info <- gpu_kernel_info(gpu_kernel(
    "
    kernel __attribute__((reqd_work_group_size(8, 2, 1))) void k(global int *x) {
      local int tile[64];
      tile[get_local_id(0)] = x[0];
      barrier(CLK_LOCAL_MEM_FENCE);
      x[1] = tile[x[2]];
    }"
  ))
  expect_identical(info$required_work_group, c(8, 2, 1))
  expect_gte(info$local_memory, 256)
  expect_gte(info$max_work_group, 16)
  expect_gte(info$work_group_multiple, 1)
  expect_refusal(gpu_kernel_info(sum), "argument", "`kernel`")
})

test_that("images and samplers are unsupported, and leave the other kernels alone", {
  program <- gpu_program(
    fallback = list(plain = \(x) 1),
    "
    kernel void plain(global int *x) { x[0] = 1; }
    kernel void draw(read_only image2d_t picture) {}
    kernel void sample(sampler_t s) {}"
  )
  expect_refusal(program$draw(1), "unsupported", "picture` of `draw` is an image")
  expect_refusal(program$sample(1), "unsupported", "a sampler")
  expect_identical(program$plain(0), 1L)
})
