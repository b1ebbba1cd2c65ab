# Functions that put arrays together.

join <- function(parts) .Call(C_join_arrays, parts)

#' @export
c.gpu_array <- function(..., recursive = FALSE, use.names = TRUE) { # nolint: object_name_linter.
  parts <- Filter(Negate(is.null), list(...))
  device_or(
    otherwise = do.call(
      c,
      c(lapply(parts, unclassed), list(recursive = recursive, use.names = use.names)),
      quote = TRUE
    ),
    {
      decline_unless(is_flag(use.names))
      values <- join(parts)
      labels <- lapply(parts, names)
      has_names <- use.names && (any(nzchar(names(parts))) || any(lengths(labels) > 0))
      # R names bytes that stand in for the values.
      blanks <- if (has_names) {
        Map(\(x, names) structure(raw(length(x)), names = names), parts, labels)
      }
      dressed(values, names = names(unlist(blanks)))
    }
  )
}

#' @export
cbind.gpu_array <- function(..., deparse.level = 1) { # nolint: object_name_linter.
  level <- if (missing(deparse.level)) level_in(parent.frame()) else deparse.level
  bind(cbind, 2, list(...), substitute(list(...)), level)
}

#' @export
rbind.gpu_array <- function(..., deparse.level = 1) { # nolint: object_name_linter.
  level <- if (missing(deparse.level)) level_in(parent.frame()) else deparse.level
  bind(rbind, 1, list(...), substitute(list(...)), level)
}

# Some versions of R keep `deparse.level` from a method, so it is read from the generic's frame.
level_in <- function(frame) get0("deparse.level", frame, inherits = FALSE, ifnotfound = 1)

# `own` is R's function, which lengthens dimension `along`.
bind <- function(own, along, parts, call, level) {
  names(parts) <- bound_names(parts, as.list(call)[-1], level)
  parts <- Filter(Negate(is.null), parts)
  in_r <- \() do.call(own, c(lapply(parts, unclassed), deparse.level = 0), quote = TRUE)
  device_or(otherwise = in_r(), {
    .Call(C_check_operands, parts)
    across <- 3 - along
    is_matrix <- vapply(parts, is.matrix, NA)
    sizes <- vapply(parts, \(x) if (is.matrix(x)) dim(x)[across] else length(x), 0)
    n <- max(if (any(is_matrix)) sizes[is_matrix] else sizes)
    decline_unless(all(sizes[is_matrix] == n), all(n %% sizes == 0))
    like <- Find(is_gpu, parts)
    columns <- lapply(parts, function(x) {
      values <- lift(x, like, as_value = TRUE)
      if (!is.matrix(x)) {
        recycle(values, n)
      } else if (along == 1) {
        transpose(values, dim(x))
      } else {
        values
      }
    })
    values <- join(columns)
    sides <- c(n, length(values) / n)
    labels <- list(
      names_across(parts, across, n),
      dimnames(do.call(own, blanks_along(parts, along)))[[along]]
    )
    if (length(unlist(labels)) == 0) {
      labels <- NULL
    }
    if (along == 2) {
      dressed(values, dim = sides, dimnames = labels)
    } else {
      dressed(transpose(values, sides), dim = rev(sides), dimnames = rev(labels))
    }
  })
}

# A vector with no name is named by the variable that it came from.
bound_names <- function(parts, expressions, level) {
  given <- if (is.null(names(parts))) character(length(parts)) else names(parts)
  for (k in which(!nzchar(given) & vapply(parts, \(x) is.atomic(x) && !is.matrix(x), NA))) {
    if (level == 2 || (level == 1 && is.name(expressions[[k]]))) {
      given[k] <- deparse1(expressions[[k]])
    }
  }
  given
}

names_across <- function(parts, across, n) {
  of_matrices <- lapply(Filter(is.matrix, parts), \(x) dimnames(x)[[across]])
  of_vectors <- lapply(Filter(\(x) !is.matrix(x) && length(x) == n, parts), names)
  Find(Negate(is.null), c(of_matrices, of_vectors))
}

# Arguments one value thick, which R names along the bound dimension as it would the real ones.
blanks_along <- function(parts, along) {
  blanks <- lapply(parts, function(x) {
    if (!is.matrix(x)) {
      return(NA)
    }
    labels <- replace(list(NULL, NULL), along, list(dimnames(x)[[along]]))
    array(NA, replace(c(1, 1), along, dim(x)[along]), labels)
  })
  c(blanks, deparse.level = 0)
}
