n <- 1e8 / shrink
calls <- 20

set.seed(1)
plain <- list(x = rnorm(n), y = runif(n), index = sample.int(n, n, replace = TRUE))
arrays <- as_gpu(plain)
side <- floor(sqrt(n))
shapes <- list(tall = c(n / 10, 10), wide = c(10, n / 10), square = c(side, side))

known_figures <- NULL

array_peers <- function(work, peers) {
  if (is.null(known_figures)) {
    # Otherwise JAX takes most of the card.
    Sys.setenv(XLA_PYTHON_CLIENT_PREALLOCATE = "false")
    known_figures <<- read_figures(
      "python3",
      c(
        "-B",
        "tools/bench/array_peers.py",
        sprintf("%.0f", c(n, calls))
      )
    )
  }
  structure(known_figures[paste(work, peers)], names = peers)
}

# Times R code on the device arrays, once it has given what it gives on the plain ones.
time_code <- function(code, shape = NULL) {
  inputs <- list(device = arrays, host = plain)
  if (!is.null(shape)) {
    inputs <- lapply(inputs, \(x) list(x = `dim<-`(x$x[seq_len(prod(shape))], shape)))
  }
  gpu_sync(inputs$device)
  expected <- eval(code, inputs$host)
  work <- as.function(list(call("gpu_sync", code)), list2env(inputs$device, parent = globalenv()))
  time_it(work, \(result) is_close(result, expected), calls)
}

# `bytes` are read and written for each element, where a copy of doubles moves 16.
memory_case <- function(code, bytes) {
  force(code)
  force(bytes)
  case(label_of(code), c("the card's copy of as many bytes" = 0.9), function() {
    copy <- unname(sort(array_peers("copy", c("CuPy", "torch")))[1])
    c(anygpu = time_code(code), "the card's copy of as many bytes" = copy * bytes / 16)
  })
}

peer_case <- function(work, code, targets = c(CuPy = 1, torch = 1), shape = NULL) {
  force(work)
  force(code)
  sides <- paste(format(shape, big.mark = ",", scientific = FALSE, trim = TRUE), collapse = " × ")
  label <- toString(c(label_of(code), if (!is.null(shape)) sides))
  case(label, targets, \() c(anygpu = time_code(code, shape), array_peers(work, names(targets))))
}

memory_case(quote(2 * x + y), 24)
memory_case(quote(ifelse(x > 0, x, y / 2)), 24)
memory_case(quote(x > y), 20)
memory_case(quote(sum(x * y)), 16)
memory_case(quote(max(abs(x - y))), 16)

peer_case(
  "chain",
  quote(exp(-((x - y) / 1.5)^2 / 2) / (1.5 * 2.5066) + y * 3),
  c(torch = 5, jax.jit = 1)
)
peer_case("likelihood", quote(sum(y * x - log1p(exp(x)))), c(torch = 3))
peer_case("sum", quote(sum(x)))
peer_case("cumsum", quote(cumsum(x)))
peer_case("t", quote(t(x)), shape = shapes$square)
for (name in names(shapes)) {
  peer_case(paste("rowSums", name), quote(rowSums(x)), shape = shapes[[name]])
  peer_case(paste("colSums", name), quote(colSums(x)), shape = shapes[[name]])
}
peer_case("mask", quote(x[x > 0]))
peer_case("gather", quote(x[index]))
peer_case("sort", quote(sort(x)), c(CuPy = 0.75))
peer_case("order", quote(order(x)), c(torch = 1))
peer_case("median", quote(median(x)), c(CuPy = 3, torch = 3))
peer_case("quantile", quote(quantile(x)), c(CuPy = 3, torch = 3))

case("1000 dependent operations on 1000 doubles", c(torch = 2), function() {
  steps <- function(z) {
    for (step in 1:500) {
      z <- z * 0.999 + 0.001
    }
    z
  }
  start <- plain$x[1:1000]
  on_device <- as_gpu(start)
  ours <- time_it(\() gpu_sync(steps(on_device)), \(z) is_close(z, steps(start)), calls)
  c(anygpu = ours, array_peers("small", "torch"))
})
