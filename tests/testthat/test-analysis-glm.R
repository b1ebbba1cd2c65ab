data <- model_data()
design <- cbind(1, data$a, data$b)

expect_like_glm <- function(...) {
  eval.parent(substitute(expect_same_fit(gpu_glm, stats::glm, ...)))
}

test_that("a formula gives R's own object", {
  expect_like_glm(hit ~ a * group, binomial, data)
  expect_like_glm(factor(hit) ~ a + gaps, "binomial", data, subset = b < 0.9, x = TRUE)
  expect_like_glm(cbind(count, 3 * hit) ~ a + I(2 * a) + b, binomial, data, epsilon = 1e-10)
  expect_like_glm(count ~ a + offset(b), poisson, data, weights = some, offset = shift)
  expect_like_glm(count ~ 0 + a + b, quasipoisson, data, offset = shift, y = FALSE)
})

test_that("a fit starts where it is told to", {
  expect_like_glm(count ~ a, poisson, data, start = c(1, 0))
  expect_like_glm(count ~ a, poisson, data, etastart = w)
  expect_like_glm(count ~ a, poisson, data, mustart = size)
})

test_that("R's methods take the model", {
  ours <- gpu_glm(hit ~ a + gaps + group, binomial, data, na.action = na.exclude)
  theirs <- glm(hit ~ a + gaps + group, binomial, data, na.action = na.exclude)
  expect_identical(ours$call[[1]], quote(gpu_glm))
  uses <- list(
    \(fit) summary(fit)[-1], \(fit) predict(fit, data[1:4, ], "response", se.fit = TRUE),
    \(fit) anova(fit, test = "Chisq"), confint.default, residuals, hatvalues, logLik,
    \(fit) coef(update(fit, . ~ . - a))
  )
  for (use in uses) {
    expect_equal(use(ours), use(theirs), tolerance = 1e-9, ignore_function_env = TRUE)
  }
  withr::local_pdf(NULL)
  expect_silent(plot(ours))
  # Before R 4.4, the profile that confint() needs is in MASS.
  skip_if_not(getRversion() >= "4.4" || nzchar(system.file(package = "MASS")))
  suppressMessages(expect_equal(confint(ours, "a"), confint(theirs, "a")))
})

test_that("gpu_glm_fit() is glm.fit(), and a method for glm()", {
  expect_same_fit(gpu_glm_fit, glm.fit, design, data$hit == 1, family = binomial())
  expect_same_fit(gpu_glm_fit, glm.fit, data[1:2], data$count, data$some, family = poisson())
  expect_same_fit(gpu_glm_fit, glm.fit, data$count, data$y, intercept = FALSE)
  by_method <- \(...) eval.parent(substitute(glm(..., method = gpu_glm_fit)))
  expect_same_fit(by_method, glm, count ~ a + b, poisson, data, control = glm.control())
})

test_that("separation, too few iterations and fractions get R's warnings", {
  expect_like_glm(I(a > 0.5) ~ a, binomial, data, tolerance = 1e-5)
  expect_like_glm(count ~ a, poisson, data, maxit = 2)
  expect_like_glm(b ~ a, binomial, data)
  expect_like_glm(I(count * (a > 0.9)) ~ I(a^2) + a, poisson, data, tolerance = 1e-6)
})

test_that("a step that leaves the family's range is halved", {
  steep <- data.frame(x = 1:12, y = c(0, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1, 1))
  expect_like_glm(y ~ x, binomial("log"), steep, start = c(-2, 0.1), maxit = 4)
  expect_like_glm(I(y * x^2) ~ x, poisson("identity"), steep, start = c(1, 1), maxit = 8)
  expect_like_glm(y ~ x, binomial("log"), steep, may_decline = TRUE)
  traced <- function(f) {
    capture.output(fit <- suppressMessages(suppressWarnings(
      f(y ~ x, binomial("log"), steep, start = c(-2, 0.1), maxit = 8, trace = TRUE)
    )))
  }
  expect_match(traced(glm), "Step halved", all = FALSE)
  expect_identical(traced(gpu_glm), traced(glm))
})

test_that("what is empty, missing or not a number gets R's answer", {
  like_fit <- function(x, y, ...) {
    expect_same_fit(\() gpu_glm_fit(x, y, ...), \() glm.fit(x, y, ...), may_decline = TRUE)
  }
  for (bad in list(NA, Inf, "a")) {
    like_fit(replace(design, 7, bad), data$y)
    like_fit(design, replace(data$y, 7, bad))
  }
  like_fit(design[, 0], data$y)
  like_fit(design[1:2, ], data$count[1:2], family = poisson())
  like_fit(matrix(2), 3, family = poisson())
  like_fit(0 * design, data$y)
  like_fit(design, data$y, family = poisson())
  like_fit(design, data$y, 0 * data$w)
  like_fit(design, data$y, start = 1)
  like_fit(design, data$y, control = list(maxit = 0.5))
  like_fit(design, data$y, family = list(family = "none"))
  like_fit(design[, c(1, 1)], data$y, singular.ok = FALSE)
})

test_that("a warning comes once from a fit that is left to R", {
  fit <- \() suppressMessages(gpu_glm_fit(0 * design, data$b, family = binomial()))
  expect_length(capture_warnings(fit()), 1)
})

test_that("iterations move no vector, and the decomposition stays where the design was", {
  skip_without_device()
  skip_without_doubles()
  x <- as_gpu(design[rep(1:120, 40), ])
  y <- rep(data$hit, 40)
  fit <- function(steps) {
    suppressWarnings(gpu_glm_fit(x, y, family = binomial(), control = list(maxit = steps)))
  }
  few <- counting(fit(1))
  more <- counting(got <- fit(3))
  expect_lt(more$bytes_up - few$bytes_up, length(y))
  expect_lt(more$bytes_down - few$bytes_down, length(y))
  expect_true(is_gpu(got$qr$qr))
  expect_false(any(vapply(got, inherits, NA, "gpu_array")))
})

test_that("a design of floats is fitted in doubles", {
  x <- as_gpu(design, "float")
  fit <- suppressMessages(gpu_glm_fit(x, data$hit, family = binomial()))
  expect_equal(fit$coefficients, glm.fit(as_host(x), data$hit, family = binomial())$coefficients)
})

test_that("a method that is asked for is used", {
  expect_identical(
    gpu_glm(am ~ wt, binomial, mtcars, method = "model.frame"),
    glm(am ~ wt, binomial, mtcars, method = "model.frame")
  )
})
