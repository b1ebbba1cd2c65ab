#' Multiply or solve many small matrices at once
#'
#' Each takes arrays whose third dimension counts matrices, and does for each layer `i` what
#' `a[, , i] %*% b[, , i]` or `solve(a[, , i], b[, , i])` would. A matrix, or an array of one layer,
#' is used with every layer of the other argument.
#'
#' @param a,b Numeric, logical or complex matrices, or arrays of three dimensions, plain or on a
#'   device. Without `b`, `gpu_batch_solve()` gives the inverses. Complex ones run on the host.
#' @param tol A number, as in [solve()]: a layer is singular if the reciprocal of its condition
#'   number is smaller. That is an error which names the layer.
#' @returns An array of three dimensions, with the row and column names that each layer's result
#'   would have, and those of the layers. It stays on the device if `a` or `b` is there. Plain
#'   arrays are worked on by the selected device, and give a plain array.
#' @seealso [gpu-algebra] for large matrices.
#' @examples
#' a <- array(rnorm(3 * 3 * 1000), c(3, 3, 1000))
#' b <- array(rnorm(3 * 1000), c(3, 1, 1000))
#' x <- gpu_batch_solve(a, b)
#' all.equal(gpu_batch_product(a, x), b)
#' @export
gpu_batch_product <- function(a, b) {
  count <- count_layers(a, b, ncol(a))
  sides <- c(nrow(a), ncol(b), count)
  on_host <- \() by_layer(seq_len(count), sides, a, b, \(i) layer_of(a, i) %*% layer_of(b, i))
  batch_result(a, b, sides, rownames(a), colnames(b), on_host, \(a, b) {
    .Call(C_multiply_layers, a, b)
  })
}

#' @rdname gpu_batch_product
#' @export
gpu_batch_solve <- function(a, b, tol = .Machine$double.eps) {
  inverts <- missing(b)
  if (inverts) b <- a
  count <- count_layers(a, b, nrow(a))
  check_argument(nrow(a) == ncol(a), "a", paste("square, not", nrow(a), "by", ncol(a)))
  check_argument(is_tolerance(tol), "tol", "a number that is not negative")
  sides <- c(nrow(a), ncol(b), count)
  solve_layer <- function(i) {
    side <- if (inverts) base::diag(nrow(a)) else layer_of(b, i)
    tryCatch(base::solve(layer_of(a, i), side, tol), error = function(error) {
      abort("argument", "In layer ", format(i, scientific = FALSE), ": ", conditionMessage(error))
    })
  }
  on_host <- \(layers = seq_len(count)) by_layer(layers, sides, a, b, solve_layer)
  columns <- if (inverts) rownames(a) else colnames(b)
  batch_result(a, b, sides, colnames(a), columns, on_host, function(a, b) {
    found <- .Call(C_solve_array_layers, a, if (!inverts) b, tol)
    x <- dressed(found$x, dim = sides)
    if (length(found$doubtful) > 0) x[, , found$doubtful] <- on_host(found$doubtful)
    x
  })
}

layers_in <- function(x) c(dim(x), 1)[3]

# `b` must have `rows` rows.
count_layers <- function(a, b, rows) {
  is_batch <- \(x) (is_numbers(x) || is.complex(x)) && length(dim(x)) %in% 2:3
  expected <- "a numeric matrix, or an array of three dimensions"
  check_argument(is_batch(a), "a", expected)
  check_argument(is_batch(b), "b", expected)
  check_argument(nrow(b) == rows, "b", paste("of", rows, "rows, not", nrow(b)))
  counts <- c(layers_in(a), layers_in(b))
  many <- unique(counts[counts != 1])
  check_argument(length(many) <= 1, "b", paste("of 1 or", counts[1], "layers, not", counts[2]))
  c(many, 1)[1]
}

layer_of <- function(x, i) {
  size <- nrow(x) * ncol(x)
  matrix(.subset(x, (min(i, layers_in(x)) - 1) * size + seq_len(size)), nrow(x), ncol(x))
}

by_layer <- function(layers, sides, a, b, f) {
  type <- if (is.complex(a) || is.complex(b)) "complex" else "double"
  if (any(sides == 0)) vector(type) else vapply(layers, f, vector(type, sides[1] * sides[2]))
}

batch_result <- function(a, b, sides, rows, columns, on_host, on_device) {
  is_plain <- !is_gpu(a) && !is_gpu(b)
  values <- device_or(otherwise = on_host(), {
    on_device(if (is_plain) as_gpu(a) else a, b)
  })
  layers <- lapply(list(a, b), \(x) if (layers_in(x) == sides[3]) dimnames(x)[3][[1]])
  labels <- list(rows, columns, Find(Negate(is.null), layers))
  values <- dressed(values, dim = sides, dimnames = as_dimnames(labels))
  if (is_plain) as_host(values) else values
}
