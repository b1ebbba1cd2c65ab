# Work on each column of a matrix, or on each pair of columns, in blocks that fit in memory.

rounding_unit <- function(x) if (is_single(x)) 2^-23 else .Machine$double.eps

# How many values a block's work may hold. The caps, 8 GB and 256 MB of doubles, keep it from taking
# all of a large card, or much of the memory that R itself lives in.
room_beside <- function(x) {
  device <- gpu_device()
  bytes <- if (is_single(x)) 4 else 8
  memory <- gpu_memory()
  # Arrays that R has not yet collected count as in use.
  if (memory[["in_use"]] > memory[["limit"]] / 2) gc()
  free <- memory[["limit"]] - gpu_memory()[["in_use"]]
  cap <- if (device$type %in% c("cpu", "host")) 2^25 else 2^30
  min(free / 2 / bytes, device$max_allocation / bytes, cap)
}

# The indices of the columns of `x`, in blocks. Work holds `per_column` values for each column of a
# block, and `per_pair` for each pair of columns from two blocks.
column_blocks <- function(x, per_column, per_pair = 0, count = ncol(x)) {
  if (count == 0) {
    return(list())
  }
  room <- max(room_beside(x), 1)
  width <- max(1, floor(2 * room / (per_column + sqrt(per_column^2 + 4 * per_pair * room))))
  # The host's p-values for a larger tile would hold up the progress bar.
  if (per_pair > 0) width <- min(width, 1024)
  in_blocks(count, width)
}

in_blocks <- function(count, size) unname(split(seq_len(count), (seq_len(count) - 1) %/% size))

# Those columns as real numbers with no names: on the device, unless it would leave the work to R.
load_columns <- function(x, columns) {
  if (!identical(columns, seq_len(ncol(x)))) x <- x[, columns, drop = FALSE]
  block <- dressed(to_device(x), dim = dim(x))
  if (!is.double(block)) block <- block + 0
  device_or(otherwise = as_host(block), {
    check_operands(block)
    gpu_sync(block)
  })
}

# The numbers in `values`, one for each column of `x`, in the shape of `x`.
by_column <- function(values, x) {
  if (!is_gpu(x)) {
    return(rep.int(as_host(values), rep.int(nrow(x), ncol(x))))
  }
  dressed(take(lift(values, x, TRUE), walk_sides(x, dim(x), c(0, 1))), dim = dim(x))
}

# `a` and `b` each hold several matrices side by side, of `widths[1]` and `widths[2]` columns. The
# result has a row for each column of a matrix of `a` with each of one of `b`, and their inner
# products in a column for each matrix of `a` with each of `b`. In both, `a` varies fastest.
pair_products <- function(a, b, widths) {
  counts <- c(ncol(a), ncol(b)) / widths
  products <- dressed(crossprod(a, b), dim = c(rbind(widths, counts)))
  gpu_sync(dressed(aperm(products, c(1, 3, 2, 4)), dim = c(prod(widths), prod(counts))))
}

# Square matrices with these `names`, and a row and a column for each column of `x`. `prepare` takes
# a block's indices, and `compare` two of its results. That gives a list with each matrix's tile.
for_pairs <- function(x, blocks, names, prepare, compare, title, is_symmetric = FALSE) {
  labels <- if (!is.null(colnames(x))) list(colnames(x), colnames(x))
  results <- sapply(names, \(name) matrix(NA_real_, ncol(x), ncol(x), FALSE, labels),
    simplify = FALSE
  )
  partners <- lapply(seq_along(blocks), \(j) seq_len(if (is_symmetric) j else length(blocks)))
  show_progress <- progress_bar(title, sum(lengths(partners)))
  done <- 0
  for (j in seq_along(blocks)) {
    right <- prepare(blocks[[j]])
    for (i in partners[[j]]) {
      tiles <- compare(if (i == j) right else prepare(blocks[[i]]), right)
      for (name in names) results[[name]][blocks[[i]], blocks[[j]]] <- tiles[[name]]
      show_progress(done <- done + 1)
    }
  }
  if (is_symmetric) lapply(results, mirror_upper) else results
}

mirror_upper <- function(x) {
  is_lower <- lower.tri(x)
  x[is_lower] <- t(x)[is_lower]
  x
}
