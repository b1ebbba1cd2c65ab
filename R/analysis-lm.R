#' Fit linear models
#'
#' `gpu_lm()` is [lm()], and `gpu_lm_fit()` is [lm.fit()] or, with weights, [lm.wfit()], with the
#' QR decomposition and its products made on the device. They have R's accuracy and its rule for
#' aliased columns.
#'
#' R itself makes the model frame and the model matrix of a formula. For large data that takes
#' longer than the fit, which `gpu_lm_fit()` gives alone.
#'
#' R does the whole fit on the host, on a CPU that `"auto"` took, and where the data are empty or
#' not finite, so its errors are R's own.
#'
#' @param formula A formula, as in [lm()].
#' @param data A data frame, list or environment that holds the variables.
#' @param subset A vector that selects the rows to use.
#' @param weights A numeric vector with a weight for each row, none negative.
#' @param na.action A function that deals with missing values, such as [na.exclude()].
#' @param model,qr Flags: whether the result keeps the model frame, and the decomposition.
#' @param x,y For `gpu_lm_fit()`, the design and the response, plain or on a device: a numeric
#'   matrix or data frame, and a numeric vector or a matrix with a column for each response. A
#'   design of type `"float"` is fitted in single precision, for which `tol` should be about `1e-4`.
#'   For `gpu_lm()`, flags: whether the result keeps them.
#' @param singular.ok A flag. If `FALSE`, aliased columns are an error.
#' @param contrasts A list, as for `contrasts.arg` in [model.matrix()].
#' @param offset A numeric vector or matrix: a part of the fitted values that is known.
#' @param tol A number. A column is aliased if those before it leave less than this share of it.
#' @param ... Named arguments for [lm.fit()], such as `tol`.
#' @returns `gpu_lm()` gives an object of class `lm`, and `gpu_lm_fit()` the list that [lm.fit()] or
#'   [lm.wfit()] gives. All their parts are plain, except that `qr$qr`, which is as large as `x`,
#'   stays on the device if `x` is there.
#' @seealso [gpu_glm()]
#' @examples
#' fit <- gpu_lm(mpg ~ wt + factor(cyl), mtcars)
#' summary(fit)
#' predict(fit, data.frame(wt = 3, cyl = 6), se.fit = TRUE)
#'
#' gpu_lm_fit(cbind(1, mtcars$wt), mtcars$mpg)$coefficients
#' @export
# nolint start: object_name_linter.
gpu_lm <- function(formula, data, subset, weights, na.action, model = TRUE, x = FALSE, y = FALSE,
                   qr = TRUE, singular.ok = TRUE, contrasts = NULL, offset, ...) {
  # Unlike glm(), lm() has no argument for its fitter.
  own <- stats::lm
  fitters <- list(lm.fit = gpu_lm_fit, lm.wfit = gpu_lm_fit)
  environment(own) <- list2env(fitters, parent = environment(own))
  fit_model(own, match.call(), parent.frame())
}

#' @rdname gpu_lm
#' @export
gpu_lm_fit <- function(x, y, weights = NULL, offset = NULL, tol = 1e-07, singular.ok = TRUE, ...) {
  x <- frame_as_matrix(x, "x")
  y <- as_host(frame_as_matrix(y, "y"))
  w <- as_host(weights)
  offset <- as_host(offset)
  on_host <- function() {
    if (is.null(w)) {
      return(stats::lm.fit(as_host(x), y, offset, tol = tol, singular.ok = singular.ok, ...))
    }
    stats::lm.wfit(as_host(x), y, w, offset, tol = tol, singular.ok = singular.ok, ...)
  }
  device_or(otherwise = on_host(), {
    decline_unless(...length() == 0, is_flag(singular.ok))
    fit <- fit_lm(x, y, w, offset, tol)
    decline_unless(singular.ok || fit$rank == ncol(x))
    fit
  })
}
# nolint end

# Makes `call`, with those further arguments that it lacks, to R's `own` function where the user
# made it. The model keeps the user's call, so that update() comes back to us.
fit_model <- function(own, call, frame, ...) {
  others <- list(...)[!...names() %in% names(call)]
  fit <- eval(as.call(c(own, as.list(call)[-1], others)), frame)
  if (inherits(fit, "lm")) fit$call <- call
  fit
}

frame_as_matrix <- function(x, name) if (is.data.frame(x)) as_data_matrix(x, name) else x

is_per_row <- function(x, rows) is_numbers(x) && length(x) == rows

are_weights <- function(w, rows) is_per_row(w, rows) && all(w >= 0) && any(w > 0)

# The values of a matrix on the device. It declines before it uploads what R would fit.
lift_design <- function(x) {
  decline_unless(is.matrix(x), is_numbers(x))
  like <- if (is_gpu(x)) x else as_gpu(0)
  check_operands(like)
  dressed(lift(x, like), dim = dim(x))
}

rows_of <- function(x, rows) {
  if (is.null(rows)) x else if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]
}

# The rows that have weight; NULL if all have.
weighted_rows <- function(w) if (any(w == 0)) seq_along(w)[w != 0]

# The decomposition of these rows of `x`, with the `attributes` that R gives it. They are set on the
# device, where that copies nothing.
finished_qr <- function(qr, x, rows, attributes = list()) {
  labels <- dimnames(x)
  if (!is.null(labels)) {
    labels[] <- list(rows_of(labels[[1]], rows), labels[[2]][qr$pivot])
  }
  attributes[c("dim", "dimnames")] <- list(dim(qr$qr), labels)
  stored <- dressed(qr$qr, others = attributes)
  qr$qr <- if (is_gpu(x)) stored else as_host(stored)
  qr
}

effect_labels <- function(columns, qr) {
  c(columns[qr$pivot[seq_len(qr$rank)]], character(nrow(qr$qr) - qr$rank))
}

fit_lm <- function(x, y, w, offset, tol) {
  decline_unless(is_numbers(y), is_matrix_or_vector(y), NROW(y) == NROW(x))
  decline_unless(is.null(w) || (are_weights(w, NROW(x)) && is.null(dim(w))))
  if (NCOL(y) == 1) y <- drop(y)
  if (!is.null(offset)) {
    decline_unless(is.numeric(offset), NROW(offset) == NROW(y), NCOL(offset) %in% c(1, NCOL(y)))
    y <- y - offset
  }
  design <- lift_design(x)
  rows <- weighted_rows(w)
  fit <- if (is.null(w)) {
    least_squares(design, y, tol, colnames(x))
  } else {
    weighted_least_squares(design, y, w, rows, tol, colnames(x))
  }
  if (!is.null(offset)) fit$fitted.values <- fit$fitted.values + offset
  qr <- finished_qr(fit$qr, x, rows, if (is.null(rows)) attributes(x) else list())
  qr <- structure(c(qr, tol = tol)[c("qr", "qraux", "pivot", "tol", "rank")], class = "qr")
  parts <- c(
    "coefficients", "residuals",
    if (is.null(w)) c("effects", "rank", "fitted.values"),
    if (!is.null(w)) c("fitted.values", "effects", "weights", "rank")
  )
  c(fit[parts], list(assign = attr(x, "assign"), qr = qr, df.residual = nrow(qr$qr) - qr$rank))
}

# `design` is on the device, and `y` is plain, as are all parts of the result but `qr`.
least_squares <- function(design, y, tol, columns) {
  qr <- householder(design, tol)
  response <- dressed(lift(unclass(y), design, as_value = TRUE), dim = dim(y))
  like_y <- \(values) `attributes<-`(as_host(values), attributes(y))
  coefficients <- as_host(qr_coef(qr, response))
  residuals <- like_y(qr_resid(qr, response))
  effects <- like_y(qr_qty(qr, response))
  if (is.null(columns)) columns <- paste0("x", seq_len(ncol(design)))
  if (is.matrix(y)) {
    dimnames(coefficients) <- list(columns, colnames(y))
    dimnames(effects) <- list(effect_labels(columns, qr), colnames(y))
  } else {
    names(coefficients) <- columns
    names(effects) <- effect_labels(columns, qr)
  }
  list(
    coefficients = coefficients, residuals = residuals, effects = effects,
    fitted.values = y - residuals, rank = qr$rank, qr = qr
  )
}

weighted_least_squares <- function(design, y, w, rows, tol, columns) {
  roots <- sqrt(rows_of(w, rows))
  scaled <- rows_of(design, rows) * as.vector(roots)
  fit <- least_squares(scaled, rows_of(y, rows) * roots, tol, columns)
  residuals <- fit$residuals / roots
  if (!is.null(rows)) {
    # Rows with no weight are predicted.
    known <- replace(fit$coefficients, is.na(fit$coefficients), 0)
    all_rows <- y - as.vector(as_host(design %*% known))
    all_rows[rep_len(w != 0, length(y))] <- residuals
    residuals <- all_rows
  }
  fit[c("residuals", "fitted.values", "weights")] <- list(residuals, y - residuals, w)
  fit
}
