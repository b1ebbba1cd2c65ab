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
      "sizes <- c(1, 2, 3)",
      "many <- lapply(sizes, function(n) {",
      "  anygpu::gpu_program(file = 'add.cl', package = utils::packageName(), defines = c(N = n))",
      "})",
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

test_that("top-level code is followed as an install would run it", {
  make <- "gpu_kernel(file = 'add.cl', package = 'some.pkg', defines = list(N = n))"
  ways <- list(
    c("n <- 1; a <- MAKE", "n <- n + 1; b <- MAKE"),
    c("given <- list(n = 1); a <- with(given, MAKE)", "given$n <- 2; with(given, MAKE)"),
    c("factory <- function(n) MAKE", "a <- factory(1); b <- factory(2)"),
    c("all <- list()", "for (n in 1:2) all[[n]] <- MAKE"),
    c("the <- new.env()", "the$all <- lapply(1:2, function(n) MAKE)"),
    c("size <- 1; f <- function(n = size) MAKE", "g <- function() { n <- 1; n <- n + 1; MAKE }"),
    c("n <- nchar(file_ext('a.b')); a <- MAKE", "n <- internal; b <- MAKE"),
    c("gr\xf6sse <- 1; n <- gr\xf6sse; a <- MAKE", "n <- 2; b <- MAKE")[l10n_info()[["UTF-8"]]]
  )
  for (way in Filter(length, ways)) {
    code <- paste0(gsub("MAKE", make, way, useBytes = TRUE), "\n", collapse = "")
    path <- local_package(list(
      "inst/kernels/add.cl" = adder, "R/a.R" = charToRaw(code),
      NAMESPACE = "importFrom(tools, file_ext)"
    ))
    write("Encoding: latin1", file.path(path, "DESCRIPTION"), append = TRUE)
    data <- list2env(list(internal = 2))
    save(list = "internal", envir = data, file = file.path(path, "R", "sysdata.rda"))
    shipment <- anygpu:::package_shipment(path, "some.pkg")
    expect_identical(length(shipment$keys), 2L, label = iconv(way[2], sub = "?"))
    expect_false(any(grepl("worked out", shipment$notes)))
  }
})

test_that("code that leads to no kernel is not run, and a call that is missed is named", {
  mark <- withr::local_tempfile()
  path <- local_package(list("R/a.R" = c(
    sprintf("made <- file.create(%s)", deparse(mark)), "f <- function(text) gpu_kernel(text)",
    "k <- gpu_kernel('kernel void k(int n) { sub_group_barrier(0); }')"
  )))
  notes <- capture_messages(translate_kernels(path))
  expect_match(notes, "gpu_kernel(text) can't be worked out", fixed = TRUE, all = FALSE)
  expect_match(notes, "sub_group_barrier", all = FALSE)
  expect_false(file.exists(mark))
})

test_that("a kernel made through lapply() knows its package", {
  home <- new.env(parent = asNamespace("anygpu"))
  home$.__NAMESPACE__. <- list2env(list(spec = c(name = "client"), imports = list(anygpu = TRUE)))
  made <- eval(quote(lapply("kernel void k(int n) {}", gpu_kernel)), home)
  expect_identical(environment(made[[1]])$.kernel$program$packages, "client")
})

# Host code that a package has shipped was compiled with the header of its day, and is still used.
# So the header may gain lines at its end, but these must stay as they are.
test_that("what <anygpu.cl> has defined keeps its meaning", {
  lines <- readLines(system.file("kernels", "anygpu.cl", package = "anygpu"))
  code <- lines[nzchar(lines) & !startsWith(lines, "//")]
  path <- withr::local_tempfile()
  writeBin(charToRaw(paste(head(code, 39), collapse = "\n")), path)
  expect_identical(unname(tools::md5sum(path)), "b5a8b525a65fd2605c2c8295104f7273")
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
