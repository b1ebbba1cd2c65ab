# Vectors of length `n` that take a sort or a selection down each of its paths, with the type that
# each has on the device. Floats are numbers that single precision holds exactly.
sorting_inputs <- function(n) {
  among <- \(x, odd) ifelse(runif(n) < 0.2, sample(odd, n, TRUE), x)
  most <- .Machine$integer.max
  special <- c(NA, NaN, Inf, -Inf, 0, -0)
  inputs <- list(
    int = sample(c(TRUE, FALSE, NA), n, TRUE),
    int = among(sample(-50:50, n, TRUE), c(NA, 7L)),
    int = among(sample.int(most, n) - 1000000000L, c(NA, most, -most)),
    int = rep(NA_integer_, n),
    float = among(round(rnorm(n) * 2^20) / 2^10, c(special, 2^-149, -2^127)),
    double = rnorm(n),
    double = among(rnorm(n), c(special, 5e-324, -5e-324, .Machine$double.xmax)),
    double = round(rnorm(n), 1),
    double = as.double(sample(-9:9, n, TRUE)),
    # Alike in their leading digits: in short runs, and in one long one.
    double = rep_len(rnorm(n / 9 + 1), n) * (1 + runif(n) * 2^-40),
    double = among(1e9 + runif(n), -1),
    double = rep(-0, n)
  )
  inputs[names(inputs) != "double" | gpu_device()$double]
}

# Calls `check(list(x = ), type)` on the inputs of each length.
for_sorting_inputs <- function(lengths, check) {
  withr::local_seed(1)
  for (n in lengths) {
    inputs <- sorting_inputs(n)
    for (i in seq_along(inputs)) check(list(x = inputs[[i]]), names(inputs)[i])
  }
}
