test_that("a bar shows in interactive use alone", {
  withr::local_options(cli.progress_show_after = 0, cli.dynamic = FALSE)
  work <- function() {
    tick <- progress_bar("Working", 2)
    # Otherwise cli would wait for its timer.
    cli::cli_tick_reset()
    tick(1)
  }
  expect_silent(work())
  withr::local_options(rlang_interactive = TRUE)
  expect_match(capture_messages(work()), "Working", all = FALSE)
})
