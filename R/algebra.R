#' Linear algebra on device arrays
#'
#' R's own functions run on the device when an argument is a [device array][as_gpu], in double or
#' single precision. The other arguments may be plain. Results have R's shapes, names and classes.
#'
#' * `%*%`, `crossprod()` and `tcrossprod()`, also of integers, logicals and complex numbers.
#'   `t(a) %*% b` makes no transposed copy. `crossprod(a)` and `t(a) %*% a` do half the work, and
#'   are exactly symmetric.
#' * `chol()`, `chol2inv()`, `backsolve()`, `forwardsolve()`, `solve()`, `det()`, `determinant()`
#'   and `norm()`.
#' * `qr()`, with R's rank and aliased columns; and on its result `qr.Q()`, `qr.R()`, `qr.coef()`,
#'   `qr.solve()`, `qr.fitted()`, `qr.resid()`, `qr.qy()` and `qr.qty()`.
#' * `eigen()` of a symmetric matrix, and `svd()`.
#' * For many small matrices, [gpu_batch_product()] and [gpu_batch_solve()].
#'
#' Matrices stay on the device. Eigenvalues, singular values, and the `qraux` and `pivot` of a
#' decomposition are plain. The signs of eigenvectors and singular vectors may differ from R's, as
#' they do between versions of LAPACK.
#'
#' The host does the rest, by reading the data: complex systems and decompositions, `pivot = TRUE`,
#' `LAPACK = TRUE`, and `eigen()` of a matrix that is not symmetric. It also takes any matrix that
#' the device finds singular or nearly so, not positive definite, or not finite. So errors are R's
#' own, though for a large matrix they take as long as they do in R.
#'
#' Before R 4.3, `%*%` does not dispatch, so anygpu exports its own, which passes plain matrices to
#' R's. A package that must run there imports it. Beside an object of the Matrix package, use
#' [as_host()].
#'
#' @section Precision:
#' Backward errors are within a small multiple of LAPACK's. Sums run in another order, so the last
#' bits differ from R's, but they are the same on every run. Singles are true singles, never TF32.
#' The host takes over, in doubles, from a system in singles whose condition number is over 1.7e7,
#' and from a `qr()` in singles that leaves less than 1e-4 of some column.
#'
#' @section Which kernel multiplies:
#' [gpu_sitrep()] says. NVIDIA cards of compute capability 8.0 and 9.0, such as the A100 and H100,
#' multiply doubles on their tensor cores, once a small product has shown that this works. Elsewhere
#' a portable kernel does it. If the CLBlast library is installed, the first large product times it
#' against that kernel, which takes some seconds, and the program cache remembers the faster.
#'
#' @section Memory:
#' Workspace counts against `anygpu.memory_limit`. For a large matrix, products, `chol()` and `qr()`
#' take no more than the operands again, and `solve()` up to an eighth more. `eigen()` and `svd()`
#' take up to twice the operand. A complex cross product, `qr.solve()` with no `b`, and an `svd()`
#' that is asked for few of its vectors take up to four times. An operand of another type than the
#' result is first converted.
#'
#' @examples
#' x <- as_gpu(matrix(rnorm(2000), 200))
#' y <- rnorm(200)
#' drop(solve(crossprod(x), t(x) %*% y))
#' @name gpu-algebra
#' @aliases %*%
#' @evalRd anygpu:::method_aliases(anygpu:::algebra_methods)
NULL
