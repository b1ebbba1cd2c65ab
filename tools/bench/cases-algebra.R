with_route <- anygpu:::with_route

# What algebra_peers.py is to time.
requests <- character()
peer_figures <- NULL

algebra_peers <- function(label, peers) {
  if (is.null(peer_figures)) {
    program <- c("-B", "tools/bench/algebra_peers.py")
    peer_figures <<- read_figures("python3", program, input = requests)
  }
  structure(peer_figures[paste(label, peers)], names = peers)
}

random_arrays <- function(shapes) {
  arrays <- lapply(shapes, \(shape) array(runif(prod(shape), -1, 1), shape))
  structure(arrays, names = c("A", "B")[seq_along(shapes)])
}

positive_definite <- function(a) a + t(a) + diag(nrow(a), nrow(a))

agrees <- function(got, want, tolerance = 1e-8) max(abs(got - want)) <= tolerance * max(abs(want))

# Each check multiplies by a random vector `v`, so it costs far less than the work itself.
first_layer <- function(x) if (is.matrix(x)) x else matrix(x[, , 1], nrow(x))
checks <- list(
  product = \(x, a, b, v) agrees(x %*% v, a %*% (b %*% v), 1e-4),
  crossprod = \(x, a, b, v) agrees(x %*% v, crossprod(a, b %*% v)),
  chol = \(x, a, b, v) agrees(crossprod(x, x %*% v), a %*% v),
  solve = \(x, a, b, v) agrees(a %*% (x %*% v), b %*% v),
  inverse = \(x, a, b, v) agrees(a %*% (x %*% v), v),
  qr = \(x, a, b, v) agrees(sum((replace(x, lower.tri(x), 0) %*% v)^2), sum((a %*% v)^2))
)

checker <- function(work, plain) {
  function(result) {
    x <- first_layer(as_host(result))
    parts <- lapply(plain, first_layer)
    checks[[work]](x, parts$A, parts[[length(parts)]], rnorm(ncol(x)))
  }
}

# With `is_plain`, each call takes plain matrices and gives one.
time_algebra <- function(work, code, plain, calls, is_plain = FALSE, type = NULL) {
  given <- if (is_plain) plain else as_gpu(plain, type)
  if (is_plain) {
    code <- do.call(substitute, list(code, list(A = quote(as_gpu(A)))))
  }
  timed <- as.function(
    list(call(if (is_plain) "as_host" else "gpu_sync", code)),
    list2env(given, parent = globalenv())
  )
  time_it(timed, checker(work, plain), calls)
}

shrunk <- function(shapes) lapply(shapes, \(shape) pmin(shape, pmax(ceiling(shape / shrink), 16)))

shape_label <- function(shapes) {
  sides <- lapply(unique(shapes), format, big.mark = ",", scientific = FALSE, trim = TRUE)
  paste(vapply(sides, paste, "", collapse = " × "), collapse = " by ")
}

clblast_figure <- function(code, plain, calls, type = NULL) {
  is_absent <- any(grepl("CLBlast is not installed", gpu_sitrep()$found))
  c(CLBlast = if (is_absent) {
    NA
  } else {
    with_route("clblast", time_algebra("product", code, plain, calls, type = type))
  })
}

algebra_case <- function(work, code, shapes, targets, calls = 1, is_plain = FALSE) {
  code <- substitute(code)
  shapes <- shrunk(shapes)
  label <- paste0("case", length(requests))
  sizes <- vapply(shapes, \(shape) paste(sprintf("%.0f", shape), collapse = "x"), "")
  place <- if (is_plain) "plain" else "device"
  requests <<- c(requests, paste(c(label, work, place, calls, sizes), collapse = " "))
  name <- c(paste0("`", deparse1(code), "`"), shape_label(shapes), if (is_plain) "plain in and out")
  case(toString(name), targets, function() {
    plain <- random_arrays(shapes)
    if (work == "chol") plain$A <- positive_definite(plain$A)
    c(
      anygpu = time_algebra(work, code, plain, calls, is_plain),
      if ("CLBlast" %in% names(targets)) clblast_figure(code, plain, calls),
      algebra_peers(label, setdiff(names(targets), "CLBlast"))
    )
  })
}

portable_case <- function(type, target) {
  shapes <- shrunk(squares(8192))
  name <- paste0("The portable kernel in ", type, "s, ", shape_label(shapes))
  case(name, c(CLBlast = target), function() {
    plain <- random_arrays(shapes)
    code <- quote(A %*% B)
    c(
      anygpu = with_route("portable", time_algebra("product", code, plain, 1, type = type)),
      clblast_figure(code, plain, 1, type)
    )
  })
}

spectrum_case <- function(code, part, prepare = identity) {
  force(part)
  force(prepare)
  code <- substitute(code)
  shapes <- shrunk(squares(4096)[1])
  case(paste0("`", deparse1(code), "`, ", shape_label(shapes)), c("base R" = 5), function() {
    plain <- list(A = prepare(random_arrays(shapes)$A))
    # It takes so long that one call will do.
    own <- system.time(expected <- eval(code, plain))[["elapsed"]]
    given <- as_gpu(plain)
    is_right <- \(result) agrees(result[[part]], expected[[part]])
    c(anygpu = time_it(\() eval(code, given), is_right, rounds = 3), "base R" = own)
  })
}

squares <- function(n) list(c(n, n), c(n, n))

large <- list(squares(4096), squares(8192), list(c(5001, 3001), c(3001, 4001)))
for (shapes in large) algebra_case("product", A %*% B, shapes, c(torch = 0.85, CLBlast = 3.5), 3)
for (shapes in large) {
  algebra_case("product", A %*% B, shapes, c(torch = 4, CuPy = 2.5), is_plain = TRUE)
}
portable_case("double", 1.5)
portable_case("float", 1.2)
algebra_case("crossprod", crossprod(A), list(c(10000, 4000)), c(torch = 1.5), 3)
algebra_case("crossprod", crossprod(A), list(c(1e6, 100)), c(torch = 0.7), 20)
algebra_case("product", A %*% B, list(c(8192, 8192), c(8192, 1)), c(torch = 0.7), 20)
algebra_case("crossprod", crossprod(A, B), list(c(8192, 8192), c(8192, 1)), c(torch = 0.7), 20)
algebra_case("product", A %*% B, list(c(1e6, 100), c(100, 1)), c(torch = 0.7), 20)
for (n in 2^(6:10)) algebra_case("product", A %*% B, squares(n), c(torch = 0.7), 200)
for (is_plain in c(FALSE, TRUE)) {
  target <- c(torch = if (is_plain) 2 else 0.5)
  square <- squares(8192)[1]
  algebra_case("chol", chol(A), square, target, is_plain = is_plain)
  algebra_case("solve", solve(A, B), c(square, list(c(8192, 1))), target, is_plain = is_plain)
  algebra_case("inverse", solve(A), square, target, is_plain = is_plain)
  algebra_case("qr", qr(A)$qr, square, target, is_plain = is_plain)
}
spectrum_case(eigen(A), "values", \(a) a + t(a))
spectrum_case(svd(A), "d")
for (shape in list(c(4, 4, 1e6), c(32, 32, 2e4))) {
  algebra_case("product", gpu_batch_product(A, B), list(shape, shape), c(torch = 1), 5)
  algebra_case("solve", gpu_batch_solve(A, B), list(shape, shape), c(torch = 1), 5)
}
