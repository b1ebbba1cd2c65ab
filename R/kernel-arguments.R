#' Outputs and local memory for a kernel
#'
#' These make arguments for a function from [gpu_kernel()].
#'
#' * `gpu_output()` asks for a new array of the parameter's type.
#' * `gpu_inplace()` has the kernel update the variable `x`, as `x[] <- values` would. So it keeps
#'   its attributes, its type widens if need be, and inside a function only the function's own `x`
#'   changes. A device array of the parameter's type is not copied, unless another variable shares
#'   it. An array of another type is converted there and back, so a `float` parameter rounds all
#'   of it.
#' * `gpu_local()` gives a `local` pointer its memory.
#'
#' @param dim A numeric vector: the length, or the dimensions, in elements. With dimensions, a
#'   vector type's lanes or a struct's bytes become a first dimension of the result.
#' @param fill A number that every value starts as, or `NULL` to leave them unset, for speed.
#' @param x The name of a variable that holds an array.
#' @param n A number of elements.
#' @returns An object to pass to a kernel.
#' @examples
#' count <- gpu_kernel(
#'   "kernel void count(global int *out) { out[get_global_id(0)] += get_global_id(0); }",
#'   fallback = function(out) out + seq_along(out) - 1
#' )
#' count(gpu_output(c(2, 3), fill = 10))
#'
#' x <- as_gpu(integer(4))
#' for (step in 1:3) count(gpu_inplace(x))
#' as_host(x)
#'
#' gpu_local(64)
#' @export
gpu_output <- function(dim, fill = 0) .Call(C_make_output, dim, fill)

#' @rdname gpu_output
#' @export
gpu_inplace <- function(x) {
  variable <- list(name = substitute(x), frame = parent.frame())
  if (nargs() == 0 || !is.name(variable$name)) {
    abort("argument", "gpu_inplace() takes the name of a variable.")
  }
  class(variable) <- "gpu_inplace"
  variable
}

# An assignment, and where to run it, during which the compiled code can see what is shared.
sharing_question <- function() {
  scope <- list2env(list(slot = FALSE, C_answer_sharing = C_answer_sharing), parent = baseenv())
  list(quote(slot[[.Call(C_answer_sharing)]] <- TRUE), scope)
}

variable_exists <- function(variable) exists(as.character(variable$name), variable$frame)

#' @rdname gpu_output
#' @export
gpu_local <- function(n) {
  is_count <- is.numeric(n) && length(n) == 1 && isTRUE(n >= 1 && n < 2^62 && n == trunc(n))
  check_argument(is_count, "n", "a whole number, 1 or more")
  local <- list(n = as.double(n))
  class(local) <- "gpu_local"
  local
}
