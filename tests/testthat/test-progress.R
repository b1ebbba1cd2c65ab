test_that("there is a bar in interactive use alone, and only while the work lasts", {
  work <- function() {
    tick <- progress_bar("Working", 2)
    tick(1)
    cli::cli_progress_num()
  }
  expect_equal(withr::with_options(list(rlang_interactive = FALSE), work()), 0)
  expect_equal(withr::with_options(list(rlang_interactive = TRUE), work()), 1)
  expect_equal(cli::cli_progress_num(), 0)
})
