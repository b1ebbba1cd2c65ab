count_items <- gpu_kernel(
  "
  kernel void k(global int *x, int4 side, int4 from) {
    int a = get_global_id(0) - from.x, b = get_global_id(1) - from.y, c = get_global_id(2) - from.z;
    atomic_inc(&x[a + side.x * (b + side.y * c)]);
  }"
)

test_that("exactly .global work-items run, once each", {
  shapes <- list(1, 257, 1000, 70001, c(257, 263), c(3, 30011),
    c(33, 2003),
    c(2, 3, 11003), c(300, 2), c(37, 41, 47), c(5, 0))
  for (global in shapes) {
    offset <- seq_along(global)
    items <- prod(global)
    counts <- count_items(
      gpu_output(items + 300),
      c(global, 1, 1, 1)[1:4],
      c(offset, 0, 0, 0)[1:4],
      .global = global,
      .offset = offset
    )
    expect_true(identical(counts, rep(1:0, c(items, 300))), label = toString(global))
  }
})

test_that("a launch that the kernel can measure is not split, through helpers too", {
  kernel <- each(
    "global int *x",
    "x[i] = size();",
    before = "int size() { return get_global_size(0); }"
  )
  expect_identical(unique(kernel(gpu_output(70001))), 70001L)
})

reduce <- gpu_kernel(
  "
  kernel void reduce(global int *sums, global const int *x, local int *tile) {
    size_t i = get_local_id(0);
    tile[i] = x[get_global_id(0)];
    for (size_t gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (i < gap) tile[i] += tile[i + gap];
    }
    if (i == 0) sums[get_group_id(0)] = tile[0];
  }"
)

test_that("groups share local memory", {
  sums <- reduce(gpu_output(4), 1:128, gpu_local(32), .global = 128, .local = 32)
  expect_identical(sums, as.integer(colSums(matrix(1:128, 32))))
})

test_that("reqd_work_group_size stands in for .local", {
  kernel <- gpu_kernel(
    defines = c(N = 2),
    "
    __attribute__((reqd_work_group_size(2 * N, 1, 1)))
    kernel void k(global int *x) { x[get_global_id(0)] = get_group_id(0); }"
  )
  expect_identical(kernel(gpu_output(8), .global = 8), rep(0:1, each = 4))
  expect_refusal(kernel(gpu_output(8), .global = 8, .local = 2), "argument", "4 x 1 x 1")
  expect_refusal(kernel(gpu_output(6), .global = 6), "argument", "must divide")
})

test_that("where a default could be wrong there is none", {
  expect_refusal(axpy(x = 1:3, y = 1:2, a = 1), "argument", "needs `.global`.* 3 elements .* has 2")
  expect_refusal(count_items(0, 1:4, 1:4), "argument", "needs `.global`.*more than one dimension")
  expect_refusal(reduce(0, 1, gpu_local(1)), "argument", "needs `.global`.*groups")
  expect_refusal(reduce(0, 1, gpu_local(1), .global = 1), "argument", "needs `.local`")
  expect_refusal(reduce(0, 1, 1, .global = 1, .local = 1), "argument", "needs gpu_local")
  expect_refusal(axpy(x = 1:4, y = 1:4, a = 1, .global = 2), "argument", "Pass gpu_output")
  serial <- gpu_kernel("kernel void k(global int *x) { x[0] += x[1]; }")
  expect_refusal(serial(1:2), "argument", "never calls get_global_id")
  expect_identical(serial(1:2, .global = 1), 3:2)
})

test_that("a kernel's neighbours in the source don't change its defaults", {
  program <- gpu_program(
    "
    kernel void grouped(global int *x) { x[get_group_id(1)] = 1; }
    kernel void plain(global int *x, constant int *table) { x[get_global_id(0)] = table[2]; }"
  )
  expect_identical(program$plain(integer(2), 5:7), c(7L, 7L))
})

test_that("a launch beyond its arrays or the device is refused", {
  run <- function(..., n = 1) reduce(gpu_output(1), integer(2^20), gpu_local(n), ...)
  expect_refusal(
    run(.global = 10, .local = 4),
    "argument",
    "`.local` \\(4\\) must divide .*\\(10\\)"
  )
  expect_refusal(run(.global = 2^20, .local = 2^20), "argument", "too large")
  expect_refusal(run(.global = 4, .local = c(2, 2)), "argument", "as many numbers")
  expect_refusal(run(.global = 1, .local = 1, n = 1e9), "memory", "bytes of local memory")
  for (global in list(-1, 1.5, NA, "4", 1:4, numeric(), Inf)) {
    expect_refusal(run(.global = global), "argument", "`.global` must be 1 to 3 whole numbers")
  }
  expect_refusal(increment(1:3, .global = 4), "argument", "`x` has 3 elements, but .* 4")
  expect_refusal(increment(1:3, .global = 3, .offset = 1), "argument", "`x` has 3 elements")
  expect_identical(increment(1:3, .global = 2, .offset = 1), c(1L, 3L, 4L))
})

test_that("a vector longer than 2^32 is filled, copied and launched over", {
  skip_without_device()
  skip_on_cran()
  withr::defer(gc())
  n <- floor(min(2^32 + 301, gpu_device()$max_allocation, gpu_device()$memory / 5))
  mark <- each("global uchar *x, ulong n", "if (i < n && (i < 9 || i >= n - 400)) x[i] += i % 7;")
  x <- mark(mark(gpu_output(n, 100), n, .gpu = TRUE), n)
  ends <- c(1:4, n - c(399, 300, 44, 1, 0))
  middle <- floor(n * c(0.3, 0.6, 0.9))
  expect_identical(as.numeric(x[c(ends, middle)]), 100 + c(2 * (ends - 1) %% 7, 0, 0, 0))
})
