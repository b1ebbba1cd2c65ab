# Gives a named list of the kernel's outputs.
call_fallback <- function(kernel, arguments, is_output, global) {
  names(arguments) <- kernel$parameters
  taken <- names(formals(args(kernel$fallback)))
  arguments <- c(
    if ("..." %in% taken) arguments else arguments[names(arguments) %in% taken],
    if (".global" %in% taken) list(.global = global)
  )
  # Passing names, not values, keeps whole arrays out of error messages and tracebacks.
  call <- as.call(c(quote(.fallback), sapply(names(arguments), as.name, simplify = FALSE)))
  result <- eval(call, c(arguments, .fallback = kernel$fallback), emptyenv())
  outputs <- kernel$parameters[is_output]
  if (length(outputs) == 1 && !is.list(result)) structure(list(result), names = outputs) else result
}
