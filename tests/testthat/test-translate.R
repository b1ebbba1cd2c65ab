local_package <- function(files, frame = parent.frame()) {
  local_files(c(list(DESCRIPTION = "Package: some.pkg"), files), "some.pkg", frame)
}

shipped_keys <- function(path) anygpu:::package_shipment(path, "some.pkg")$keys

adder <- "kernel void add(global int *x) { x[get_global_id(0)] += N; }"

test_that("a program's key is the same in every release, however its file is saved", {
  text <- "kernel void one(global int *x) { x[0] = 1; }"
  saved <- list(text, c(as.raw(c(0xEF, 0xBB, 0xBF)), charToRaw(paste0(text, "\r\n"))))
  for (file in saved) {
    expect_identical(
      shipped_keys(local_package(list("inst/kernels/one.cl" = file))),
      "7e816b187c2306a0-54"
    )
  }
})

test_that("each variant that the R code makes is translated", {
  path <- local_package(list(
    "inst/kernels/add.cl" = adder,
    "R/a.R" = c(
      "one <- gpu_kernel(file = 'add.cl', package = 'some.pkg', defines = list(N = 1))",
      "many <- lapply(sizes, function(n) {",
      "  anygpu::gpu_program(file = 'add.cl', package = utils::packageName(), defines = c(N = n))",
      "})",
      "sizes <- c(1, 2, 3)",
      "inline <- function(x) gpu_kernel('kernel void k(int n) {}', fallback = unknown)(x)",
      "by_path <- function() {",
      "  gpu_kernel(file = system.file('kernels/add.cl', package = 'some.pkg'),",
      "    defines = c(N = 4))",
      "}",
      "varies <- function(n) gpu_kernel(file = 'add.cl', package = 'some.pkg', defines = c(N = n))",
      "stop('the rest of the code is not run')"
    )
  ))
  expect_length(shipped_keys(path), 5)
})

test_that("the file changes only with the kernels, and registers a library that needs it", {
  path <- local_package(list("inst/kernels/add.cl" = c("#define N 1", adder)))
  target <- expect_silent(translate_kernels(path))
  expect_match(readLines(target), "R_init_some_pkg", all = FALSE)
  Sys.setFileTime(target, "2020-01-01")
  time <- file.mtime(target)
  expect_identical(file.mtime(translate_kernels(path)), time)
  writeLines("void R_init_some_pkg(void *library) {}", file.path(path, "src", "init.c"))
  expect_false(any(grepl("R_init", readLines(translate_kernels(path)))))
  expect_refusal(translate_kernels(tempdir()), "argument", "folder of a package")
})

test_that("a file that can't be translated is mentioned, and stops no other", {
  path <- local_package(list(
    "inst/kernels/add.cl" = adder,
    "inst/kernels/fine.cl" = "kernel void k(int n) {}"
  ))
  expect_message(translate_kernels(path), "add.cl:1.*N", class = "anygpu_message")
  expect_length(shipped_keys(path), 1)
})
