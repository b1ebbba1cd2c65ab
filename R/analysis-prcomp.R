# nolint start: object_name_linter.
#' @importFrom stats prcomp
#' @export
prcomp.gpu_array <- function(x, retx = TRUE, center = TRUE, scale. = FALSE, tol = NULL,
                             rank. = NULL, ...) {
  on_host <- \() prcomp(as_host(x), retx, as_host(center), as_host(scale.), tol, rank., ...)
  device_or(otherwise = on_host(), {
    check_operands(x)
    decline_unless(is_matrix_or_vector(x), is.numeric(x), is_flag(retx), ...length() == 0)
    decline_unless(is.null(tol) || is_tolerance(tol), is.null(rank.) || is_count(rank.))
    components_of(scale(x, center, scale.), retx, tol, min(rank., NROW(x), NCOL(x)))
  })
}
# nolint end

components_of <- function(x, needs_scores, tolerance, count) {
  shape <- list(center = attr(x, "scaled:center"), scale = attr(x, "scaled:scale"))
  decline_unless(!any(shape$scale %in% 0))
  shape[vapply(shape, is.null, NA)] <- FALSE
  found <- .Call(C_svd_array, x, 0, count)
  sdev <- found$values / sqrt(max(1, nrow(x) - 1))
  kept <- seq_len(if (is.null(tolerance)) count else min(count, sum(sdev > sdev[1] * tolerance)))
  decline_unless(length(kept) > 0)
  rotation <- dressed(found$right, dim = c(ncol(x), count))[, kept, drop = FALSE]
  dimnames(rotation) <- list(colnames(x), paste0("PC", kept))
  scores <- if (needs_scores) list(x = x %*% rotation)
  structure(c(list(sdev = sdev, rotation = as_host(rotation)), shape, scores), class = "prcomp")
}
