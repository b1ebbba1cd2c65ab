#' Fit generalized linear models
#'
#' `gpu_glm()` is [glm()] and `gpu_glm_fit()` is [glm.fit()], with their iterations on the device.
#' Each is a QR decomposition in double precision, so the steps, the accuracy and the warnings are
#' R's. `gpu_glm_fit()` also serves as `glm(method = gpu_glm_fit)`.
#'
#' All the families and links of stats run on the device. A function of a family that comes from
#' elsewhere is called with plain vectors, and the decompositions stay on the device. The starting
#' values, the null deviance and the AIC are worked out by the family on the host.
#'
#' R does the whole fit on the host, on a CPU that `"auto"` took, on a device with no doubles, and
#' where the data are empty or not finite or no valid step is found, so its errors are R's own.
#' A long fit shows its progress in interactive use.
#'
#' @inheritParams gpu_lm
#' @param formula A formula, as in [glm()].
#' @param family A [family] object. `gpu_glm()` also takes a function that makes one, or its name.
#' @param start,etastart,mustart Numeric vectors, or `NULL`: starting values for the coefficients,
#'   the linear predictor or the means.
#' @param offset A numeric vector: a part of the linear predictor that is known.
#' @param control A list of arguments for [glm.control()].
#' @param model A flag: whether the result keeps the model frame.
#' @param x,y For `gpu_glm_fit()`, the design and the response, plain or on a device: a numeric
#'   matrix or data frame, and a vector, factor or matrix that the family takes. For `gpu_glm()`,
#'   flags: whether the result keeps them.
#' @param intercept A flag: whether the null model has an intercept.
#' @param ... Named arguments for [glm.control()], if `control` is not given.
#' @returns `gpu_glm()` gives an object of class `glm`, and `gpu_glm_fit()` the list that
#'   [glm.fit()] gives. All their parts are plain, except that `qr$qr`, which is as large as `x`,
#'   stays on the device if `x` is there. [anova()] and [update()] refit on the device, and
#'   [confint()] and [drop1()] on the host.
#' @seealso [gpu_lm()]
#' @examples
#' fit <- gpu_glm(am ~ wt, binomial, mtcars)
#' summary(fit)
#' predict(fit, data.frame(wt = 3), type = "response")
#'
#' gpu_glm_fit(cbind(1, mtcars$wt), mtcars$am, family = binomial())$coefficients
#' @importFrom stats gaussian
#' @export
# nolint start: object_name_linter.
gpu_glm <- function(formula, family = gaussian, data, weights, subset, na.action, start = NULL,
                    etastart, mustart, offset, control = list(...), model = TRUE, x = FALSE,
                    y = TRUE, singular.ok = TRUE, contrasts = NULL, ...) {
  fit <- fit_model(quote(stats::glm), match.call(), parent.frame(), method = gpu_glm_fit)
  # glm() fills in the defaults only for its own method.
  if (inherits(fit, "glm")) fit$control <- do.call(stats::glm.control, fit$control)
  fit
}

#' @rdname gpu_glm
#' @export
gpu_glm_fit <- function(x, y, weights = NULL, start = NULL, etastart = NULL, mustart = NULL,
                        offset = NULL, family = gaussian(), control = list(), intercept = TRUE,
                        singular.ok = TRUE) {
  x <- frame_as_matrix(x, "x")
  given <- as_host(list(
    y = frame_as_matrix(y, "y"), weights = weights, start = start, etastart = etastart,
    mustart = mustart, offset = offset
  ))
  on_host <- function() {
    stats::glm.fit(
      as_host(x), given$y, given$weights, given$start, given$etastart, given$mustart, given$offset,
      family, control, intercept, singular.ok
    )
  }
  device_or(otherwise = on_host(), holding_warnings({
    decline_unless(is.list(family), is_string(family$family))
    decline_unless(is_flag(intercept), is_flag(singular.ok))
    settings <- c(do.call(stats::glm.control, control), allows_aliases = singular.ok)
    fit_glm(if (is.matrix(x)) x else as.matrix(x), given, family, settings, intercept)
  }))
}
# nolint end

# If `code` declines, R starts afresh and gives the same warnings itself.
holding_warnings <- function(code) {
  held <- list()
  value <- withCallingHandlers(code, warning = function(condition) {
    held <<- c(held, list(condition))
    invokeRestart("muffleWarning")
  })
  for (condition in held) warning(condition)
  value
}

# The texts are R's own, so that it translates them.
warn_as_stats <- function(text) warning(text, call. = FALSE, domain = "R-stats")

fit_glm <- function(x, given, family, settings, intercept) {
  functions <- device_family(family)
  design <- lift_design(x)
  if (.Call(C_locate_array, design)$type != "double") {
    design <- dressed(elementwise("as_real", design), dim = dim(x))
  }
  data <- initialized(x, given, family)
  model <- c(functions, device_data(design, data))
  first <- if (is.null(data$etastart) && !is.null(data$start)) {
    point_at(model, as.vector(data$start))
  } else {
    eta <- if (is.null(data$etastart)) family$linkfun(data$mustart) else data$etastart
    point_at(model, NULL, lift_rows(eta, design))
  }
  path <- reweighted_least_squares(model, first, settings)
  glm_result(x, data, family, model, path, intercept)
}

# The data as the family's `initialize` leaves them. It expects the variables of glm.fit().
initialized <- function(x, given, family) {
  rows <- NROW(given$y)
  decline_unless(rows == nrow(x))
  labels <- if (is.matrix(given$y)) rownames(given$y) else names(given$y)
  data <- list2env(given, parent = asNamespace("stats"))
  list2env(list(x = x, family = family, nobs = rows, nvars = ncol(x), ynames = labels), data)
  if (is.null(given$weights)) data$weights <- rep(1, rows)
  if (is.null(given$offset)) data$offset <- numeric(rows)
  eval(family$initialize, data)
  if (!is.null(given$mustart)) data$mustart <- given$mustart
  decline_unless(are_weights(data$weights, rows))
  decline_unless(is.null(data$start) || is_per_row(data$start, ncol(x)))
  data
}

lift_rows <- function(values, design) {
  decline_unless(is_per_row(values, nrow(design)))
  dressed(lift(as.double(values), design))
}

device_data <- function(design, data) {
  rows <- weighted_rows(data$weights)
  c(
    lapply(mget(c("y", "weights", "offset"), data), lift_rows, design),
    list(design = design, rows = rows, used_design = rows_of(design, rows))
  )
}

# Computing each vector on its own keeps the kernels few: one for each link, and one for each
# variance, in place of one for each pair. It does not wait.
computed <- function(x) {
  .Call(C_compute_array, x)
  x
}

# The model at these coefficients. There are none at a start that is given by its means.
point_at <- function(model, beta, eta = dressed(model$design %*% beta) + model$offset) {
  eta <- computed(eta)
  mu <- computed(model$linkinv(eta))
  if (!is_gpu(mu)) mu <- lift_rows(mu, model$design)
  deviance <- sum(model$dev.resids(model$y, mu, model$weights))
  list(beta = beta, eta = eta, mu = mu, deviance = deviance)
}

is_valid_point <- function(model, point) model$valideta(point$eta) && model$validmu(point$mu)

# The least squares problem that stands for the model near `point`, and its solution. A variance or
# a slope that is 0 or missing makes it not finite, which is declined.
scoring_step <- function(model, point, settings) {
  slope <- computed(model$mu.eta(point$eta))
  variance <- computed(model$variance(point$mu))
  roots <- computed(rows_of(sqrt(model$weights * slope^2 / variance), model$rows))
  working <- point$eta - model$offset + (model$y - point$mu) / slope
  response <- computed(rows_of(working, model$rows) * roots)
  tol <- min(1e-07, settings$epsilon / 1000)
  qr <- householder(model$used_design * roots, tol)
  qr$tol <- tol
  beta <- as_host(coefficients_of(qr, response, 0))
  decline_unless(all(is.finite(beta)), settings$allows_aliases || qr$rank == length(beta))
  list(qr = qr, roots = roots, response = response, beta = beta)
}

# `point`, moved half way back to `previous` as often as it takes to pass `test`.
pulled_back <- function(model, point, previous, settings, test, text) {
  if (isTRUE(test(point))) {
    return(point)
  }
  decline_unless(!is.null(previous$beta))
  warn_as_stats(text)
  for (halving in seq_len(settings$maxit)) {
    point <- point_at(model, (point$beta + previous$beta) / 2)
    if (isTRUE(test(point))) {
      if (settings$trace) cat("Step halved: new deviance = ", point$deviance, "\n", sep = "")
      return(c(point, is_at_boundary = TRUE))
    }
  }
  decline()
}

reweighted_least_squares <- function(model, point, settings) {
  decline_unless(settings$maxit >= 1, is_valid_point(model, point), !is.na(point$deviance))
  advance <- progress_bar("Fitting", settings$maxit)
  for (iteration in seq_len(settings$maxit)) {
    previous <- point
    # So that the last decomposition's memory can serve the next.
    step <- NULL
    step <- scoring_step(model, previous, settings)
    point <- point_at(model, step$beta)
    if (settings$trace) {
      cat("Deviance = ", point$deviance, " Iterations - ", iteration, "\n", sep = "")
    }
    point <- pulled_back(
      model, point, previous, settings, \(point) is.finite(point$deviance),
      "step size truncated due to divergence"
    )
    point <- pulled_back(
      model, point, previous, settings, \(point) is_valid_point(model, point),
      "step size truncated: out of bounds"
    )
    change <- abs(point$deviance - previous$deviance) / (abs(point$deviance) + 0.1)
    if (change < settings$epsilon) break
    advance(iteration)
  }
  list(point = point, step = step, iterations = iteration, converged = change < settings$epsilon)
}

warn_of_fit <- function(path, family, mu) {
  near <- 10 * .Machine$double.eps
  is_due <- c(
    "algorithm did not converge" = !path$converged,
    "algorithm stopped at boundary value" = isTRUE(path$point$is_at_boundary),
    "fitted probabilities numerically 0 or 1 occurred" =
      family$family == "binomial" && (min(mu) < near || max(mu) > 1 - near),
    "fitted rates numerically 0 occurred" = family$family == "poisson" && min(mu) < near
  )
  for (text in names(is_due)[is_due]) warn_as_stats(paste("glm.fit:", text))
}

# The triangle of a decomposition, which the identity makes square if the rows are too few.
square_triangle <- function(qr, columns) {
  top <- as_host(qr_r(qr))
  triangle <- base::diag(ncol(top))
  triangle[seq_len(nrow(top)), ] <- top
  dimnames(triangle) <- rep(list(columns[qr$pivot]), 2)
  triangle
}

glm_result <- function(x, data, family, model, path, intercept) {
  by_row <- \(values) `names<-`(as_host(values), data$ynames)
  qr <- path$step$qr
  point <- path$point
  mu <- by_row(point$mu)
  y <- by_row(data$y)
  prior <- by_row(data$weights)
  warn_of_fit(path, family, mu)
  coefficients <- replace(point$beta, qr$pivot[-seq_len(qr$rank)], NA)
  effects <- as_host(qr_qty(qr, path$step$response))
  # R labels a design that has no names with too few blanks, which it pads with NA.
  names(effects) <- effect_labels(colnames(x), qr)
  weights <- as_host(path$step$roots)^2
  if (!is.null(model$rows)) weights <- replace(numeric(nrow(x)), model$rows, weights)
  null_mean <- if (intercept) sum(prior * y) / sum(prior) else family$linkinv(data$offset)
  list(
    coefficients = `names<-`(coefficients, colnames(x)),
    residuals = by_row((y - mu) / as_host(model$mu.eta(point$eta))),
    fitted.values = mu,
    effects = effects,
    R = square_triangle(qr, colnames(x)),
    rank = qr$rank,
    qr = finished_qr(qr, x, model$rows),
    family = family,
    linear.predictors = by_row(point$eta),
    deviance = point$deviance,
    aic = family$aic(y, data$n, mu, prior, point$deviance) + 2 * qr$rank,
    null.deviance = sum(family$dev.resids(y, null_mean, prior)),
    iter = path$iterations,
    weights = by_row(weights),
    prior.weights = prior,
    df.residual = nrow(qr$qr) - qr$rank,
    df.null = nrow(qr$qr) - intercept,
    y = y,
    converged = path$converged,
    boundary = isTRUE(point$is_at_boundary)
  )
}
