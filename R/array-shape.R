# Functions that move or repeat values.

#' @export
t.gpu_array <- function(x) {
  device_or(otherwise = NextMethod(), {
    decline_unless(length(dim(x)) %in% c(0, 2))
    others <- attributes(x)
    others[c("names", "dim", "dimnames")] <- NULL
    sides <- if (is.matrix(x)) dim(x) else c(length(x), 1)
    labels <- if (is.matrix(x)) {
      dimnames(x)
    } else if (!is.null(names(x))) {
      list(names(x), NULL)
    }
    dressed(transpose(x, sides), dim = rev(sides), dimnames = rev(labels), others = others)
  })
}

transpose <- function(x, sides) {
  if (any(sides == 1)) lift(x, x) else .Call(C_transpose_array, x, sides[1])
}

#' @export
aperm.gpu_array <- function(a, perm = NULL, resize = TRUE, ...) {
  device_or(otherwise = aperm(unclass(a), perm, resize, ...), {
    sides <- dim(a)
    order <- if (is.null(perm)) rev(seq_along(sides)) else as_host(perm)
    if (is.character(order)) {
      order <- match(order, names(dimnames(a)))
    }
    decline_unless(isTRUE(resize), length(sides) > 0, is.numeric(order))
    decline_unless(length(order) == length(sides), setequal(order, seq_along(sides)))
    # To bring the last dimensions to the front is to transpose a matrix.
    values <- if (all(diff(order) %% length(sides) == 1)) {
      rows <- prod(sides[seq_len(order[1] - 1)])
      transpose(a, c(rows, length(a) / rows))
    } else {
      take(a, walk_sides(a, sides[order], strides_of(sides)[order]))
    }
    dressed(values, dim = sides[order], dimnames = dimnames(a)[order])
  })
}

#' @export
rep.gpu_array <- function(x, ...) {
  arguments <- structure(read_subscripts(...), names = ...names())
  device_or(otherwise = index_on_host("rep", x, arguments, NextMethod()), {
    decline_unless(all(vapply(arguments, is_count, NA)))
    repeated(x, ...)
  })
}

repeated <- function(x, times = 1, length.out = NULL, each = 1, ...) { # nolint: object_name_linter.
  n <- if (is.null(length.out)) as.double(length(x)) * each * times else length.out
  dressed(
    take(x, elementwise("digit", counter(x, n), each, length(x))),
    names = if (!is.null(names(x))) rep(names(x), each = each, length.out = n)
  )
}

#' @export
diff.gpu_array <- function(x, lag = 1L, differences = 1L, ...) {
  device_or(otherwise = NextMethod(), {
    check_operands(x)
    decline_unless(is_count(lag), is_count(differences), length(dim(x)) %in% c(0, 2))
    decline_unless(lag * differences < NROW(x))
    rows <- \(x, i) if (is.matrix(x)) x[i, , drop = FALSE] else x[i]
    for (step in seq_len(differences)) {
      x <- rows(x, (lag + 1):NROW(x)) - rows(x, seq_len(NROW(x) - lag))
    }
    x
  })
}

diag_method <- function(x = 1, nrow, ncol, names = TRUE) {
  # R's function counts its arguments, even those that are passed on while missing.
  given <- sapply(base::names(match.call())[-1], as.name, simplify = FALSE)
  given$x <- quote(as_host(x))
  is_usual <- all(base::names(given) %in% c("x", "names"))
  device_or(otherwise = do.call(base::diag, given), {
    decline_unless(is_usual, is_flag(names), length(x) > 1, length(dim(x)) %in% c(0, 2))
    if (is.matrix(x)) diagonal_of(x, names) else diagonal_matrix(x, names)
  })
}

diagonal_of <- function(x, keeps_names) {
  first <- seq_len(min(dim(x)))
  labels <- rownames(x)[first]
  dressed(
    take(x, walk_sides(x, length(first), dim(x)[1] + 1)),
    names = if (keeps_names && identical(labels, colnames(x)[first])) labels
  )
}

diagonal_matrix <- function(x, keeps_names) {
  sides <- rep(length(x), 2)
  row <- walk_sides(x, sides, c(1, 0))
  is_diagonal <- elementwise("same_place", row, walk_sides(x, sides, c(0, 1)))
  # Not every version of R keeps them.
  keeps_names <- !is.null(dimnames(base::diag(c(a = 1, b = 2), names = keeps_names)))
  labels <- if (keeps_names && !is.null(names(x))) list(names(x), names(x))
  dressed(elementwise("ifelse", is_diagonal, take(x, row), FALSE), dim = sides, dimnames = labels)
}

# nolint start: object_name_linter.
outer_method <- function(X, Y, FUN = "*", ...) {
  is_product <- identical(FUN, "*")
  # match.fun() looks in the frame that called this one.
  f <- match.fun(FUN)
  device_or(otherwise = base::outer(as_host(X), as_host(Y), if (is_product) "*" else f, ...), {
    check_operands(X, Y)
    decline_unless(!is_product || ...length() == 0)
    # A function written in R may look at its arguments' names.
    decline_unless(is.primitive(f) || is.null(c(names(X), names(Y))))
    like <- if (is_gpu(X)) X else Y
    spread <- function(x, strides) {
      # R makes the product of whole numbers as a matrix product, which is in doubles.
      values <- lift(x, like, as_value = TRUE)
      if (is_product && !is.double(x) && !is.complex(x)) {
        values <- elementwise("as_real", values)
      }
      dressed(take(values, walk_sides(like, c(length(X), length(Y)), strides)))
    }
    result <- f(spread(X, c(1, 0)), spread(Y, c(0, 1)), ...)
    sides <- lapply(list(X, Y), \(x) if (is.array(x)) dim(x) else length(x))
    labels <- lapply(list(X, Y), \(x) if (is.array(x)) dimnames(x) else list(names(x)))
    dim(result) <- unlist(sides)
    if (length(unlist(labels)) > 0) {
      blank <- lengths(labels) == 0
      labels[blank] <- lapply(lengths(sides)[blank], vector, mode = "list")
      dimnames(result) <- do.call(c, labels)
    }
    result
  })
}

sweep_method <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  f <- match.fun(FUN)
  device_or(otherwise = base::sweep(x, MARGIN, as_host(STATS), f, check.margin, ...), {
    sides <- dim(x)
    decline_unless(is.numeric(MARGIN), all(MARGIN %in% seq_along(sides)), !anyDuplicated(MARGIN))
    decline_unless(length(MARGIN) > 0, length(STATS) == prod(sides[MARGIN]))
    decline_unless(is.null(dim(STATS)) || identical(unname(dim(STATS)), unname(sides[MARGIN])))
    strides <- replace(numeric(length(sides)), MARGIN, strides_of(sides[MARGIN]))
    spread <- take(lift(STATS, x, as_value = TRUE), walk_sides(x, sides, strides))
    f(x, dressed(spread, dim = sides), ...)
  })
}
# nolint end

#' @export
scale.gpu_array <- function(x, center = TRUE, scale = TRUE) {
  device_or(otherwise = base::scale(as_host(x), as_host(center), as_host(scale)), {
    check_operands(x)
    decline_unless(length(dim(x)) %in% c(0, 2))
    result <- if (is.matrix(x)) x else t(t(dressed(x, names = names(x))))
    for (given in list(center, scale)) {
      decline_unless(is_flag(given) || (is.numeric(given) && length(given) == ncol(result)))
    }
    decline_unless(!is.complex(x))
    shift <- if (isTRUE(center)) colMeans(result, na.rm = TRUE) else center
    if (is.numeric(shift)) {
      result <- sweep(result, 2, shift, check.margin = FALSE)
    }
    size <- if (isTRUE(scale)) {
      sqrt(colSums(result^2, na.rm = TRUE) / pmax(colSums(!is.na(result)) - 1, 1))
    } else {
      scale
    }
    if (is.numeric(size)) {
      result <- sweep(result, 2, size, "/", check.margin = FALSE)
    }
    if (is.numeric(shift)) {
      attr(result, "scaled:center") <- as_host(shift) # nolint: object_name_linter.
    }
    if (is.numeric(size)) {
      attr(result, "scaled:scale") <- as_host(size) # nolint: object_name_linter.
    }
    result
  })
}
