# Models fitted by anygpu, beside those of stats.

model_data <- function(n = 120) {
  withr::local_seed(1)
  data <- data.frame(
    a = runif(n), b = runif(n), group = gl(3, 1, n, c("p", "q", "r")), w = runif(n, 0.5, 2),
    shift = runif(n, 0, 0.1)
  )
  data$y <- 1 + data$a - data$b + rnorm(n)
  data$count <- rpois(n, 3 + 2 * data$a)
  data$size <- rgamma(n, 20, 20 / (2 + data$a))
  data$hit <- rbinom(n, 1, 0.2 + 0.3 * data$a)
  data$some <- replace(data$w, c(2, 30, 31), 0)
  data$gaps <- replace(data$b, c(5, 77), NA)
  data
}

# Without its call, and the reflectors of aliased columns, which are made of rounding errors.
comparable_fit <- function(fit) {
  fit[c("call", "method")] <- NULL
  if (is.qr(fit$qr)) {
    stored <- fit$qr$qr
    fit$qr$qr[pmin(row(stored), col(stored)) > fit$rank] <- 0
    fit$qr$qraux[seq_len(ncol(stored)) > fit$rank] <- 0
    if (!is.null(fit$R)) fit$R[row(fit$R) > fit$rank & row(fit$R) <= nrow(stored)] <- 0
  }
  fit
}

# These arguments give the same value, warnings or error with `ours` as with `theirs`. Unless it
# `may_decline`, the fit is the device's: only then does a decomposition come down whole.
expect_same_fit <- function(ours, theirs, ..., tolerance = 1e-9, may_decline = FALSE) {
  frame <- parent.frame()
  arguments <- eval(substitute(alist(...)))
  outcome <- function(f) {
    found <- outcome_of(eval(as.call(c(f, arguments)), frame))
    if (!is.null(found$value)) found$value <- comparable_fit(found$value)
    found
  }
  steps <- gpu_profile(got <- suppressMessages(outcome(ours)))
  want <- outcome(theirs)
  label <- toString(vapply(arguments, deparse1, ""))
  expect_equal(got, want, tolerance = tolerance, ignore_function_env = TRUE, label = label)
  if (!may_decline && on_device() && gpu_device()$double) {
    sizes <- steps$bytes[steps$kind == "download"]
    expect((8 * length(want$value$qr$qr)) %in% sizes, paste(label, "was left to R"))
  }
}
