data <- model_data()

test_that("each link is R's on the device, out to its thresholds", {
  skip_without_device()
  skip_without_doubles()
  eta <- c(-1e20, -800, -37, -30.1, -29.9, -8.2, -8, -1, 0, 1e-30, 0.3, 3.7, 8.2, 30.1, 800, 1e20)
  names <- c("logit", "probit", "cauchit", "cloglog", "log", "sqrt", "inverse", "1/mu^2")
  for (link in c(lapply(names, make.link), list(power(1 / 3)))) {
    for (f in link[c("linkinv", "mu.eta")]) {
      got <- device_version(f)(as_gpu(eta))
      expect_true(is_gpu(got))
      suppressWarnings({
        want <- f(eta)
        expect_identical(forgive(as_host(got), want, 1e-13, FALSE), want, label = link$name)
      })
    }
  }
})

test_that("the normal distribution function keeps its digits in the lower tail", {
  skip_without_device()
  skip_without_doubles()
  q <- c(seq(-37, 9, 0.37), -Inf, Inf, NA, NaN)
  got <- as_host(elementwise("pnorm", as_gpu(q)))
  expect_true(identical(forgive(got, pnorm(q), 5e-15, FALSE), pnorm(q)))
})

test_that("each family gives R's fit", {
  expect_same_fit(gpu_glm, glm, hit ~ a, quasibinomial("probit"), data)
  families <- list(
    gaussian(), Gamma(), inverse.gaussian(), quasi(power(1 / 3), "mu"), quasi("log", "mu^2")
  )
  for (family in families) expect_same_fit(gpu_glm, glm, size ~ a + b, family, data)
})

test_that("a function that is not R's own is called, with plain vectors", {
  replaced <- poisson()
  replaced$variance <- function(mu) {
    stopifnot(!is_gpu(mu), !is.object(mu))
    mu + mu^2 / 3
  }
  replaced$dev.resids <- \(y, mu, wt) wt * (y - mu)^2
  replaced$validmu <- NULL
  expect_same_fit(gpu_glm, glm, count ~ a, replaced, data, weights = some)
  misnamed <- binomial()
  misnamed[c("linkinv", "mu.eta")] <- list(\(eta) plogis(2 * eta), \(eta) 2 * dlogis(2 * eta))
  expect_same_fit(gpu_glm, glm, hit ~ a, misnamed, data)
  misnamed[c("linkinv", "mu.eta")] <- list(pnorm, dnorm)
  expect_same_fit(gpu_glm, glm, hit ~ a, misnamed, data)
})
