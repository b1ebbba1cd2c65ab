# Runs the cases in tools/bench/cases-*.R with the installed anygpu. See tools/bench/run.
library(anygpu)

arguments <- commandArgs(TRUE)
is_shrink <- startsWith(arguments, "--shrink=")
shrink <- as.numeric(c(sub(".*=", "", arguments[is_shrink]), 1)[1])
pattern <- c(arguments[!is_shrink], "")[1]

source("tools/bench/measure.R")
cases <- list()
for (file in list.files("tools/bench", "^cases-.*[.]R$", full.names = TRUE)) source(file)

format_figure <- function(value, unit) {
  if (is.na(value)) {
    return("absent")
  }
  if (unit == "s") {
    scale <- findInterval(value, c(1e-3, 1)) + 1
    value <- value * c(1e6, 1e3, 1)[scale]
    unit <- c("µs", "ms", "s")[scale]
  }
  paste(format(signif(value, 3)), unit)
}

# One row for each peer. A ratio above 1 means that anygpu is the better.
run_case <- function(case) {
  message("Timing ", case$name)
  set.seed(1)
  figures <- case$measure()
  gc()
  peers <- names(case$targets)
  ratio <- figures[peers] / figures[["anygpu"]]
  is_first <- seq_along(peers) == 1
  sprintf(
    "| %s | %s | %s | %s | %s | %s× | %s |",
    ifelse(is_first, case$name, ""),
    ifelse(is_first, format_figure(figures[["anygpu"]], case$unit), ""),
    peers, vapply(figures[peers], format_figure, "", case$unit),
    ifelse(is.na(ratio), "", sprintf("%.2f×", ratio)), signif(case$targets, 2),
    ifelse(is.na(ratio), "", ifelse(ratio >= case$targets, "yes", "**no**"))
  )
}

chosen <- Filter(function(case) grepl(pattern, case$name), cases)
rows <- unlist(lapply(chosen, run_case))
device <- gpu_device()
report <- c(
  strwrap(width = 100, sprintf(
    "Measured on %s: %s, driver %s, %d host cores, R %s. Peers: %s.", Sys.Date(), device$name,
    device$driver_version, gpu_device("host")$compute_units, getRversion(), peer_versions()
  )),
  "",
  "| Case | anygpu | Beside | Its figure | Ratio | Target | Met |",
  "|---|--:|---|--:|--:|--:|---|",
  rows
)
writeLines(report)

if (length(arguments) == 0) {
  page <- readLines("docs/performance.md", encoding = "UTF-8")
  marks <- match(c("<!-- results -->", "<!-- end of results -->"), page)
  writeLines(c(page[1:marks[1]], report, page[marks[2]:length(page)]), "docs/performance.md")
}
