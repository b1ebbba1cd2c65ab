data <- model_data()
design <- cbind(1, data$a, data$b)

expect_like_lm <- function(...) {
  eval.parent(substitute(expect_same_fit(gpu_lm, stats::lm, ...)))
}

test_that("a formula gives R's own object", {
  expect_like_lm(y ~ a * group + b, data)
  expect_like_lm(count ~ a + gaps, data, subset = group != "q", na.action = na.exclude)
  expect_like_lm(y ~ group, data, contrasts = list(group = "contr.sum"), x = TRUE, y = TRUE)
  expect_like_lm(I(y^2) ~ a + offset(b), data, offset = shift, model = FALSE)
  expect_like_lm(scale(y) ~ a + b, data, tol = 1e-3)
})

test_that("weights may be zero, and responses many", {
  expect_like_lm(y ~ a + b, data, weights = w)
  expect_like_lm(y ~ a + b + I(a + b), data, weights = some, offset = shift)
  expect_like_lm(cbind(y, size) ~ a + b, data, offset = shift)
  expect_like_lm(cbind(y, size) ~ a + I(2 * a) + b, data, weights = some)
})

test_that("aliased columns are NA, also where the rows are too few", {
  expect_like_lm(y ~ a + I(2 * a) + I(0 * a) + b, data)
  expect_like_lm(y ~ a + b + w + size + shift, data[1:4, ])
  expect_like_lm(y ~ a + I(2 * a), data, singular.ok = FALSE, may_decline = TRUE)
})

test_that("R's methods take the model", {
  ours <- gpu_lm(y ~ a + gaps + group, data, weights = some, na.action = na.exclude)
  theirs <- lm(y ~ a + gaps + group, data, weights = some, na.action = na.exclude)
  expect_identical(ours$call[[1]], quote(gpu_lm))
  uses <- list(
    \(fit) summary(fit)[-1], \(fit) predict(fit, data[1:4, ], se.fit = TRUE), anova, confint,
    residuals, hatvalues, rstudent, drop1, \(fit) coef(update(fit, . ~ . - a))
  )
  for (use in uses) expect_equal(use(ours), use(theirs), tolerance = 1e-9)
  withr::local_pdf(NULL)
  expect_silent(plot(ours))
})

test_that("an ill-conditioned design keeps the digits that lm() keeps", {
  x <- outer(0:40, 0:7, "^")
  y <- rowSums(x)
  error_of <- \(fit) max(abs(fit$coefficients - 1))
  expect_lt(error_of(gpu_lm_fit(x, y)), 30 * error_of(lm.fit(x, y)))
  expect_same_fit(gpu_lm, lm, Employed ~ ., longley)
})

test_that("matrices and data frames give what lm.fit() gives", {
  expect_same_fit(gpu_lm_fit, lm.fit, design, data$y)
  expect_same_fit(gpu_lm_fit, lm.fit, cbind(1L, data$count), data$hit == 1)
  expect_same_fit(gpu_lm_fit, lm.wfit, design, cbind(data$y), data$some, data$shift)
  expect_equal(gpu_lm_fit(data[1:2], data["y"]), lm.fit(as.matrix(data[1:2]), data$y))
  expect_refusal(gpu_lm_fit(data[1:3], data$y), "argument", "`group`")
})

test_that("what is empty, missing or not a number gets R's answer", {
  like_fit <- \(x, y) expect_same_fit(gpu_lm_fit, lm.fit, x, y, may_decline = TRUE)
  for (bad in list(NA, Inf, "a")) {
    like_fit(replace(design, 7, bad), data$y)
    like_fit(design, replace(data$y, 7, bad))
  }
  like_fit(design[0, ], numeric())
  like_fit(design[, 0], data$y)
  like_fit(design[1, , drop = FALSE], 2)
  like_fit(matrix(2), 3)
  like_fit(0 * design, data$y)
  like_fit(design, data$y[-1])
  like_fit(data$a, data$y)
  for (w in list(-data$w, 0 * data$w, data$gaps, 1)) {
    expect_same_fit(gpu_lm_fit, lm.wfit, design, data$y, w, may_decline = TRUE)
  }
  expect_like_lm(y ~ 0, data, may_decline = TRUE)
  expect_like_lm(y ~ absent, data, may_decline = TRUE)
})

test_that("the design goes up once, and its decomposition stays where it was", {
  skip_without_device()
  skip_without_doubles()
  x <- random_matrix(120, 30)
  plain <- counting(want <- gpu_lm_fit(x, data$y))
  expect_lt(max(plain$bytes_up, plain$bytes_down), 1.5 * 8 * length(x))
  there <- as_gpu(list(x, data$y))
  moved <- counting(got <- gpu_lm_fit(there[[1]], there[[2]]))
  expect_lt(max(moved$bytes_up, moved$bytes_down), 0.5 * 8 * length(x))
  expect_true(is_gpu(got$qr$qr))
  expect_identical(as_host(got), want)
})

test_that("a design of floats is fitted in single precision", {
  skip_without_device()
  fit <- gpu_lm_fit(as_gpu(design, "float"), data$y, data$w)
  expect_true(is_gpu(fit$qr$qr))
  expect_equal(fit$coefficients, lm.wfit(design, data$y, data$w)$coefficients, tolerance = 1e-4)
})
