# Runs the tests on the installed anygpu: test.R [PATTERN]. See tools/test.
Sys.setenv(NOT_CRAN = "true")
cat("Testing on", anygpu::gpu_device()$name, "\n")
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (length(commandArgs(TRUE)) > 0) commandArgs(TRUE)[1],
  package = "anygpu", load_package = "installed", reporter = "summary", stop_on_failure = FALSE
))
failed <- results$failed > 0 | results$error | results$warning > 0
# A skipped test proves nothing, so where every test should run it counts as failed.
if (nzchar(Sys.getenv("ANYGPU_TEST_ALL"))) failed <- failed | results$skipped
skipped <- results$skipped & !failed
cat(sum(!failed & !skipped), " passed, ", sum(failed), " failed", sep = "")
cat(if (any(skipped)) paste0(", ", sum(skipped), " skipped"), "\n", sep = "")
quit(status = as.integer(any(failed)))
