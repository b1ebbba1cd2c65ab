described <- function(...) {
  path <- local_client(description = c(...))
  set_up(path)
  grep("^(Package|Version|Config)", read_in(path, "DESCRIPTION"), value = TRUE, invert = TRUE)
}

test_that("fields keep their layout", {
  expect_identical(
    described("Imports:", "  cli,", "  Rcpp (>= 1.0)", "LinkingTo: Rcpp, ", "Suggests:", ""),
    c(
      "Imports:", "  cli,", "  Rcpp (>= 1.0),", "  anygpu", "LinkingTo: Rcpp, anygpu",
      "Suggests: testthat (>= 3.0.0)", ""
    )
  )
})

test_that("a dependency that is there is not repeated, and a suggested one moves", {
  kept <- c("Depends: R (>= 4.2), anygpu(>= 0.1)", "LinkingTo: anygpu", "Imports: testthat")
  expect_identical(described(kept), kept)
  expect_identical(
    described("Suggests: anygpu (>= 0.1), testthat", "Imports: anygpu.extra"),
    c("Suggests: testthat", "Imports: anygpu.extra, anygpu (>= 0.1)", "LinkingTo: anygpu")
  )
})

test_that("Collate and NeedsCompilation follow the new files", {
  expect_identical(
    described("Collate:", "    'a.R'", "NeedsCompilation: no")[1:4],
    c("Collate:", "    'a.R'", "    'axpy-example.R'", "NeedsCompilation: yes")
  )
})
