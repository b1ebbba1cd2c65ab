test_that("a bare package gets all that it needs, once", {
  path <- local_client()
  expect_message(written <- use_anygpu(path), "src/Makevars", class = "anygpu_message")
  expect_setequal(written, names(bytes_in(path)))
  expect_setequal(
    read_in(path, "NAMESPACE"),
    c(
      "importFrom(anygpu,gpu_kernel)", "useDynLib(client, .registration = TRUE)",
      "export(axpy_example)"
    )
  )
  before <- bytes_in(path)
  expect_message(expect_length(use_anygpu(path), 0), "already set up")
  expect_identical(bytes_in(path), before)
})

test_that("the example neither returns nor overwrites", {
  path <- local_client()
  examples <- grep("axpy", set_up(path), value = TRUE)
  unlink(file.path(path, examples))
  expect_length(set_up(path), 0)

  path <- local_client("R/axpy-example.R" = "mine <- 1")
  expect_length(grep("axpy", set_up(path)), 0)
})

test_that("directives and test runners that are there are not repeated", {
  namespace <- c("import(utils, 'anygpu')", "if (TRUE) useDynLib(\"client\", .fixes = 'C_')")
  path <- local_client(NAMESPACE = namespace, "tests/all.R" = "testthat::test_check('client')")
  expect_false("tests/testthat.R" %in% set_up(path))
  expect_identical(read_in(path, "NAMESPACE"), c(namespace, "export(axpy_example)"))
})

test_that("roxygen2 keeps the directives and the example's page", {
  skip_on_cran()
  skip_if_not_installed("roxygen2")
  path <- local_client(description = c("Encoding: UTF-8", "RoxygenNote: 7.2.3"))
  set_up(path)
  before <- lapply(c("NAMESPACE", "man/axpy_example.Rd"), read_in, path = path)
  suppressMessages(roxygen2::roxygenise(path, load_code = function(path) {
    list2env(list(axpy_example = function(a, x, y) NULL, .axpy_kernel = NULL))
  }))
  expect_setequal(read_in(path, "NAMESPACE"), before[[1]])
  expect_identical(read_in(path, "man/axpy_example.Rd"), before[[2]])
})

test_that("only a package's folder will do", {
  expect_refusal(use_anygpu(tempfile()), "argument", "folder of a package")
  expect_refusal(use_anygpu(local_client(DESCRIPTION = "Package: a\"b")), "argument", "its name")
  expect_refusal(use_anygpu(local_client(NAMESPACE = "export(")), "argument", "NAMESPACE")
})

# The example's result on each device, which fails unless its host code was built with it.
example_results <- function(load, ...) {
  in_new_process(function(load, ...) {
    load(...)
    example <- getExportedValue("client", "axpy_example")
    unique(unname(on_every_device(example(2, 1:2, c(10, 20)))))
  }, removeSource(`environment<-`(load, globalenv())), ...)$value
}

subtract_instead <- function(path) {
  file <- file.path(path, "inst", "kernels", "axpy-example.cl")
  writeLines(sub("+ y[i]", "- y[i]", readLines(file), fixed = TRUE), file)
}

test_that("a kernel survives a moved library, and a reinstall picks up an edit", {
  skip_on_cran()
  path <- local_client(
    "src/Makevars" = c("OBJECTS = own.o", "$(SHLIB): own.h", "own.h:", "\techo '#define N 1' >$@"),
    "src/own.c" = "int own(void) { return 1; }", "src/unused.c" = "#error not in OBJECTS"
  )
  set_up(path)
  installed_results <- function() {
    library <- withr::local_tempdir()
    run_r(c("CMD", "INSTALL", "--staged-install", "-l", library, path))
    moved <- withr::local_tempfile()
    file.rename(library, moved)
    example_results(\(name, library) loadNamespace(name, library), "client", moved)
  }
  expect_identical(installed_results(), list(c(12, 24)))
  expect_true(file.exists(file.path(path, "src", "own.h")))
  subtract_instead(path)
  expect_identical(installed_results(), list(c(-8, -16)))
})

test_that("load_all() picks up an edit", {
  skip_on_cran()
  skip_if_not_installed("pkgload")
  skip_if_not_installed("pkgbuild")
  path <- local_client()
  set_up(path)
  load <- function(path) pkgload::load_all(path, quiet = TRUE)
  expect_identical(example_results(load, path), list(c(12, 24)))
  subtract_instead(path)
  expect_identical(example_results(load, path), list(c(-8, -16)))
})
