# Runs the cases in tools/bench/cases-*.R with the installed anygpu. See tools/bench/run.
library(anygpu)

arguments <- commandArgs(TRUE)
is_shrink <- startsWith(arguments, "--shrink=")
shrink <- as.numeric(c(sub(".*=", "", arguments[is_shrink]), 1)[1])
suites <- arguments[!is_shrink]
if (length(suites) == 0) {
  on_device <- c("device", "arrays", "algebra", "statistics")
  suites <- c(if (gpu_device()$type != "host") on_device, "host")
}

source("tools/bench/measure.R")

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

hardware <- function(suite) {
  host <- sprintf("%d cores", gpu_device("host")$compute_units)
  if (file.exists("/proc/cpuinfo")) {
    model <- grep("^model name", readLines("/proc/cpuinfo"), value = TRUE)[1]
    host <- paste0(sub(".*: ", "", model), ", ", host)
  }
  device <- gpu_device()
  paste0(
    if (suite != "host") paste0(device$name, " (driver ", device$driver_version, "), "), host,
    ", R ", getRversion(), if (!suite %in% c("cpu", "host")) paste0(". Peers: ", peer_versions())
  )
}

for (suite in suites) {
  cases <- list()
  source(sprintf("tools/bench/cases-%s.R", suite), encoding = "UTF-8")
  report <- c(
    strwrap(sprintf("Measured on %s: %s.", Sys.Date(), hardware(suite)), width = 100),
    "",
    "| Case | anygpu | Beside | Its figure | Ratio | Target | Met |",
    "|---|--:|---|--:|--:|--:|---|",
    unlist(lapply(cases, run_case))
  )
  writeLines(report)
  if (shrink == 1) {
    page <- readLines("docs/performance.md", encoding = "UTF-8")
    marks <- match(sprintf(c("<!-- %s -->", "<!-- end of %s -->"), suite), page)
    writeLines(c(page[1:marks[1]], report, page[marks[2]:length(page)]), "docs/performance.md")
  }
}
