test_that("an output's R type follows from its OpenCL type alone", {
  types <- c(
    char = "integer",
    uchar = "raw",
    short = "integer",
    "unsigned short" = "integer",
    int = "integer",
    unsigned = "double",
    "long int" = "double",
    ulong = "double",
    float = "double",
    int2 = "integer",
    uchar4 = "raw",
    float3 = "double",
    short16 = "integer",
    size_t = "double"
  )
  for (type in names(types)) {
    expect_identical(copier(type)(x = 1:48), as.vector(1:48, types[[type]]), label = type)
  }
})

test_that("values of every size are passed", {
  kernel <- each(
    "global long *out, char a, ushort b, uint c, long d, float3 e, int2 f",
    "out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e.z; out[5] = f.y;"
  )
  result <- kernel(gpu_output(6), -3, 65535, 2^32 - 1, -2^53, 1:3, 8:9, .global = 1)
  expect_identical(result, c(-3, 65535, 2^32 - 1, -2^53, 3, 9))
  expect_refusal(copier("float4")(x = 1:6), "argument", "4 numbers to an element, but was given 6")
})

test_that("types are found behind typedefs and macros", {
  kernel <- each(
    "Out out, IN(Number) x, const Flag n, global const Row *rows",
    before = c(
      "#define IN(T) __global T const *restrict",
      "typedef unsigned char Byte, *Unused;",
      "typedef Byte Number;",
      "typedef __global volatile short *Out;",
      "typedef int Row[2];",
      "typedef enum { OFF, ON } Flag;",
      "#define short float",
      "#define k other"
    ),
    "out[i] = x[i] + n + rows[i][1];"
  )
  expect_identical(kernel(gpu_output(2), c(200, 255), 1, 1:4, .global = 2), c(203L, 260L))
})

test_that("a struct takes and gives raw bytes, checked against its size", {
  kernel <- each(
    "global Item *items, struct Step step",
    before = c(
      "typedef struct { char tag; int count; } Item;",
      "struct Step { int by[3]; };"
    ),
    "items[i].count += step.by[2];"
  )
  bytes <- function(...) writeBin(c(...), raw())
  expect_identical(kernel(bytes(1L, 10L, 2L, 20L), bytes(0L, 0L, 5L)), bytes(1L, 15L, 2L, 25L))
  expect_length(kernel(gpu_output(3), bytes(1:3)), 24)
  expect_refusal(kernel(raw(9), raw(12)), "argument", "8 bytes to an element, but was given 9")
  expect_refusal(kernel(raw(8), raw(4)), "argument", "takes 12 bytes, not 4")
  expect_refusal(kernel(1:2, raw(12)), "argument", "takes a raw vector")
})

test_that("double2 takes complex, and half is stored", {
  skip_without_doubles()
  expect_identical(copier("double2")(x = c(1 + 2i, 3i)), c(1, 2, 0, 3))
  halves <- each(
    "global half *out, global const half *x",
    "vstore_half(2 * vload_half(i, x), i, out);"
  )
  expect_identical(halves(x = c(0.25, -1000, Inf)), c(0.5, -2000, Inf))
})

test_that("an output goes to the next kernel unconverted, even if R can't hold it", {
  skip_without_device()
  big <- each("global long *x", "x[i] = (1L << 60) + 1;")
  low <- each("global int *out, global const long *x", "out[i] = x[i] & 0xFF;")
  expect_refusal(big(0), "argument", "`x` has the long value 1152921504606846977")
  x <- big(0, .gpu = TRUE)
  expect_identical(steps_of(result <- low(x = x)), "launch")
  expect_identical(as_host(result), 1L)
  expect_refusal(as_host(x), "argument", "can't hold exactly")
  expect_refusal(x + 1, "argument", "can't hold exactly")
})

test_that("real is double, or float when the device arrays are or on request", {
  skip_without_device()
  skip_without_doubles()
  size <- each(
    "global int *out, global const real *x, global const real *y",
    "out[i] = sizeof(real);",
    before = "#include <anygpu.cl>"
  )
  single <- as_gpu(1, "float")
  sizes <- list(
    size(x = 1, y = 1),
    size(x = single, y = 1),
    size(x = single, y = as_gpu(1)),
    size(x = 1, y = 1, .real = "float"),
    size(x = single, y = single, .real = "double")
  )
  expect_identical(unlist(as_host(sizes)), c(8L, 4L, 8L, 4L, 8L))
  expect_refusal(size(x = 1, y = 1, .real = "half"), "argument", "`.real` must be")
  expect_refusal(increment(1, .real = "float"), "argument", "does not include")
})

test_that("the header tells NA from NaN, and writes it", {
  kernel <- each(
    "global real *out, global int *flag, global const real *x",
    "
    out[i] = is_na_real(x[i]) ? 1 : NA_REAL;
    flag[i] = is_na_int(flag[i]) ? 1 : NA_INTEGER;",
    before = "#include <anygpu.cl>"
  )
  for (real in c("float", if (gpu_device()$double) "double")) {
    result <- kernel(numeric(3), c(0, NA, 0), c(NA, NaN, 0), .real = real)
    expect_true(identical(result, list(out = c(1, NA, NA), flag = c(NA, 1L, NA))))
  }
})

test_that("the name real is the user's own without the header", {
  expect_identical(copier("real", before = "typedef char real;")(x = 3), 3L)
})
