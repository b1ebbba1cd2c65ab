clean <- paste0(
  "// Adds one\n#define ADD(x) \\\n  ((x) + 1)\n#include \"two.h\"\n",
  "kernel void k(global int *x) {\n  x[0] = ADD(x[0]) * TWO; // done\n}\n"
)

test_that("files as people save them give the clean file's result", {
  variants <- list(
    charToRaw(clean),
    c(as.raw(c(0xEF, 0xBB, 0xBF)), charToRaw(clean)),
    charToRaw(gsub("\n", "\r\n", clean)),
    charToRaw(gsub("\n", "\r", clean)),
    c(charToRaw("/* caf"), as.raw(0xE9), charToRaw(" */ "), charToRaw(clean)),
    charToRaw(trimws(clean)),
    charToRaw(paste0(clean, "// last \\"))
  )
  accent <- if (l10n_info()[["UTF-8"]]) "\u00e9"
  quote <- if (.Platform$OS.type == "unix") "\""
  for (bytes in variants) {
    header <- c(as.raw(c(0xEF, 0xBB, 0xBF)), charToRaw("#define TWO 2 // no newline"))
    folder <- local_files(list(k.cl = bytes, two.h = header), paste0("it's -Dx a", quote, accent))
    expect_identical(gpu_kernel(file = file.path(folder, "k.cl"))(3L), 8L)
  }
})

test_that("what is not a source is refused", {
  folder <- local_files(list(wide.cl = iconv(clean, to = "UTF-16LE", toRaw = TRUE)[[1]]))
  expect_refusal(gpu_kernel(file = file.path(folder, "wide.cl")), "argument", "save it as UTF-8")
  expect_refusal(gpu_kernel(file = "absent.cl"), "argument", "Can't find the file 'absent.cl'")
  expect_refusal(gpu_kernel(file = folder), "argument", "Can't find the file")
  expect_refusal(gpu_kernel(file = "a.cl", package = "absent"), "argument", "'absent' is not")
  expect_refusal(gpu_kernel(), "argument", "one of `source` and `file`")
  expect_refusal(gpu_kernel(NA_character_), "argument", "`source`")
  expect_refusal(gpu_kernel("\n#include \"no.h\""), "build", "<source>:2: can't find .* 'no.h'")
  expect_refusal(gpu_kernel("#error define N first"), "build", "<source>:1: #error define N first")
})

test_that("files are joined in order, and includes follow C's rules", {
  folder <- local_files(list(
    first.cl = c("#include \"lib/a.h\"", "#include <lib/a.h>", "#include \"lib\\once.h\""),
    second.cl = c(
      "#define NAME \"lib/once.h\"",
      "#include NAME",
      "#ifdef __CUDACC__",
      "#include <cuda.h>",
      "#endif",
      "// #include \"absent.h\"",
      "kernel void k(global T *x) { x[0] = a() + b() + c(); }"
    ),
    "lib/a.h" = c("#ifndef A", "#define A", "#include \"b.h\"", "int a() { return 1; }", "#endif"),
    "lib/b.h" = c("#ifndef B", "#define B", "#include \"a.h\"", "int b() { return 20; }", "#endif"),
    "lib/once.h" = c("#pragma once", "#include \"top.h\"", "int c() { return 300; }"),
    top.h = "typedef short T;"
  ))
  expect_identical(gpu_kernel(file = file.path(folder, c("first.cl", "second.cl")))(0), 321L)
})

test_that("a package's kernels are found in its folder", {
  kernel <- gpu_kernel(file = "demo/density.cl", package = "anygpu")
  expect_identical(parameters_of(kernel)[1:2], c("map", "longitude"))
})

test_that("sources past the limits are refused", {
  chain <- function(depth) {
    files <- as.list(c(sprintf("#include \"%d.h\"", seq_len(depth)), "kernel void k(int deep) {}"))
    folder <- local_files(setNames(files, paste0(0:depth, ".h")))
    gpu_kernel(file = file.path(folder, "0.h"))
  }
  expect_identical(parameters_of(chain(64)), "deep")
  expect_refusal(chain(65), "build", "nest 64 deep")
  folder <- local_files(list(loop.cl = "#include \"loop.cl\""))
  expect_refusal(gpu_kernel(file = file.path(folder, "loop.cl")), "build", "include itself")
  expect_refusal(gpu_kernel(strrep(" ", 2^24 + 1)), "build", "at most 16 MB")
  doubling <- c("#define M0 x", sprintf("#define M%d M%d M%d", 1:40, 0:39, 0:39), "M40")
  expect_refusal(gpu_kernel(doubling), "build", "expand to at most")
  nested <- c("#define F(x) x", paste0(strrep("F(", 300), strrep(")", 300)))
  expect_refusal(gpu_kernel(nested), "build", "nest 256 deep")
})

test_that("macros and conditions decide the signature as C does", {
  signature <- function(...) parameters_of(gpu_kernel(c(...)))
  expect_identical(
    signature(
      "#define CAT_(a, b) a##b",
      "#define CAT(a, b) CAT_(a, b)",
      "#define N 2",
      "#define self self",
      "#define KERNEL(name, ...) __kernel void name(int self, ## __VA_ARGS__)",
      "KERNEL(k, int CAT(x, N), int CAT_(x, N), int CAT_(, y), int CAT) {}"
    ),
    c("self", "x2", "xN", "y", "CAT")
  )
  holding <- c(
    "1 + 2 * 3 == 7",
    "-1 < 0 && !(-1 < 0u)",
    "defined A && !defined(B)",
    "(A << 4 | 1) == 0x21",
    "UNKNOWN == 0",
    "0 ? 1 / 0 : 010 == 8",
    "-7 / 2 == -3 && -7 % 2 == -1",
    "'a' == 97 && ~0 == -1"
  )
  for (condition in holding) {
    expect_identical(
      signature(
        "#define A 2",
        "kernel void k(",
        "#if 0",
        "#if 1",
        "int never",
        "#endif",
        paste("#elif", condition),
        "int yes",
        "#else",
        "int no",
        "#endif",
        ") {}"
      ),
      "yes",
      label = condition
    )
  }
})

test_that("any text gives kernels or a classed error", {
  withr::local_seed(1)
  pieces <- c(
    "kernel",
    "void",
    "k",
    "global",
    "int",
    "x",
    "typedef",
    "struct",
    "__attribute__",
    "F",
    "G",
    "(",
    ")",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ",",
    ";",
    "*",
    "&",
    "=",
    "#",
    "##",
    "\"",
    "/*",
    "\\",
    "\n",
    "\n#define F(x)",
    "\n#define G",
    "\n#if",
    "\n#else",
    "\n#endif",
    "defined",
    "...",
    "get_global_id",
    "0",
    "kernel void k(global int *x) {",
    "reqd_work_group_size"
  )
  outcomes <- replicate(2000, {
    source <- paste(sample(pieces, sample(30, 1), replace = TRUE), collapse = " ")
    tryCatch(is.function(gpu_program(source)[[1]]), anygpu_error = \(error) FALSE)
  })
  expect_setequal(outcomes, c(TRUE, FALSE))
})

test_that("the compiler's own macros decide types and includes", {
  skip_without_device()
  folder <- local_files(list(
    wide.h = "typedef long T;",
    k.cl = c(
      "#if __clang_major__ > 2 && __has_builtin(__builtin_expect) && !__has_builtin(none)",
      "#include \"wide.h\"",
      "#else",
      "typedef char T;",
      "#endif",
      "kernel void k(global T *x) { x[0] = sizeof(T); }"
    )
  ))
  expect_identical(gpu_kernel(file = file.path(folder, "k.cl"))(0), 8)
})

test_that("conditions see the standard macros, and which files there are", {
  folder <- local_files(list(
    near.h = "#define NEAR 100",
    k.cl = c(
      "#ifndef UINT_MAX",
      "#include <limits.h>",
      "#endif",
      "#if __has_include(\"near.h\")",
      "#include \"near.h\"",
      "#endif",
      "kernel void k(global int *x) {",
      "size_t i = get_global_id(0);",
      "#if defined NAN && INT_MAX > 32767 && !__has_include(<far.h>)",
      "if (i > 0) return;",
      "#endif",
      "x[i] = NEAR; }"
    )
  ))
  expect_identical(gpu_kernel(file = file.path(folder, "k.cl"))(gpu_output(2, 7)), c(100L, 7L))
})

test_that("a path with an accent works in the C locale", {
  skip_on_os(c("windows", "mac"))
  skip_if_not(l10n_info()[["UTF-8"]])
  folder <- local_files(list(k.cl = clean, two.h = "#define TWO 2"), "caf\u00e9")
  run <- in_new_process(env = c(LC_ALL = "C"), dirname(folder), f = function(root) {
    folder <- list.files(root, full.names = TRUE)
    options(anygpu.cache_dir = folder)
    gpu_kernel(file = file.path(folder, "k.cl"))(3L)
  })
  expect_identical(run$value, 8L)
  expect_identical(list.files(folder), c("k.cl", "programs", "two.h"))
})

test_that("defines are written exactly", {
  skip_without_doubles()
  defines <- list(
    A = 1e5,
    B = 1 / 3,
    C = TRUE,
    D = -2L,
    E = -Inf,
    T = c(wide = "double"),
    G = 1e300,
    H = 2^40
  )
  kernel <- each(
    "global T *x",
    defines = defines,
    "
    x[0] = A / 7; x[1] = B; x[2] = C; x[3] = 1-D; x[4] = E; x[5] = G; x[6] = H + 1;"
  )
  expect_identical(kernel(numeric(7), .global = 1), c(14285, 1 / 3, 1, 3, -Inf, 1e300, 2^40 + 1))
})

test_that("a define stays a value, and options are the standard flags", {
  make <- function(...) each("global int *x", "x[i] = sizeof(A);", ...)
  for (value in list("1\n#define B", "1 /*", "1 \\", "1 ??/", NA, 1:2, list(1))) {
    expect_refusal(make(defines = list(A = value)), "argument", "A")
  }
  expect_refusal(make(defines = list("A=1 -DB" = 1)), "argument", "not a C identifier")
  expect_refusal(make(defines = list(1)), "argument", "`defines`")
  expect_refusal(make(options = "-cl-mad-enable -I/tmp"), "argument", "'-I/tmp'")
  expect_identical(make(defines = list(A = "\"a -DB=1 'c'\""))(0), 12L)
  expect_refusal(make(defines = list(A = "B -DB=1"))(0), "build", "B")
  skip_without_doubles()
  flagged <- make(
    defines = list(A = "1.0"),
    options = "-cl-single-precision-constant -cl-mad-enable"
  )
  expect_identical(flagged(0), 4L)
})
