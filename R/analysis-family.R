# The functions of a glm's family, for vectors on the device.
#
# Those of stats are run as they are, with our methods in place of the few functions that would
# read their arguments, so every formula and threshold is R's own. Each function is judged alone,
# whatever its family is called: one from elsewhere is given plain vectors.

device_family <- function(family) {
  uses <- c("linkinv", "mu.eta", "variance", "dev.resids", "valideta", "validmu")
  decline_unless(all(vapply(family[uses[1:4]], is.function, NA)))
  sapply(uses, \(name) device_version(family[[name]]), simplify = FALSE)
}

device_version <- function(f) {
  # A family need not say what is valid.
  if (is.null(f)) {
    return(\(values) TRUE)
  }
  if (typeof(f) != "closure" || !identical(topenv(environment(f)), asNamespace("stats"))) {
    return(\(...) as.vector(do.call(f, as_host(list(...)))))
  }
  logistic <- stats::binomial()
  for (name in names(compiled_parts)) {
    if (identical(body(f), body(logistic[[name]]))) {
      return(compiled_parts[[name]])
    }
  }
  # Made anew from its text, since byte code has base R's functions built in.
  as.function(c(formals(f), body(f)), list2env(family_steps(), parent = environment(f)))
}

family_steps <- function() {
  c(
    array_methods[c("ifelse", "pmax", "pmin", "which")],
    # A constant is recycled where it is used, and so needs no upload.
    rep.int = \(x, times) x,
    pnorm = \(q) dressed(elementwise("pnorm", q)),
    dnorm = \(x) exp(-0.5 * x^2) / sqrt(2 * pi),
    pcauchy = cauchy_probability,
    dcauchy = \(x) 1 / (pi * (1 + x^2))
  )
}

# By the angle from the nearer end, which keeps the digits of a small probability.
cauchy_probability <- function(q) {
  tail <- atan(1 / abs(q)) / pi
  ifelse_method(q > 0, 1 - tail, tail)
}

# Beyond this size of the linear predictor, R holds the odds and the slope at their limits.
logit_limit <- 30

# What R has in C for the binomial family and the logit link.
compiled_parts <- list(
  linkinv = function(eta) {
    least <- .Machine$double.eps
    odds <- ifelse_method(eta > logit_limit, 1 / least, exp(eta))
    odds <- ifelse_method(eta < -logit_limit, least, odds)
    odds / (1 + odds)
  },
  mu.eta = function(eta) {
    odds <- exp(eta)
    ifelse_method(abs(eta) > logit_limit, .Machine$double.eps, odds / (1 + odds)^2)
  },
  dev.resids = \(y, mu, wt) 2 * wt * (relative_entropy(y, mu) + relative_entropy(1 - y, 1 - mu))
)

# As in R, a mean that is out of bounds gives NaN with no warning.
relative_entropy <- function(y, mu) {
  ratio <- y / mu
  ifelse_method(y == 0, 0, y * log(ifelse_method(ratio < 0, NaN, ratio)))
}
