# Element-wise functions. They are lazy, and fuse.

utils::globalVariables(".Generic")

#' @export
Ops.gpu_array <- function(e1, e2) {
  result <- if (missing(e2)) {
    .Call(C_operate_on_one, paste0("unary", .Generic), e1, is.logical(e1) == (.Generic == "!"))
  } else {
    .Call(C_operate_on_two, .Generic, e1, e2)
  }
  if (!is.null(result)) {
    return(result)
  }
  # The other operand may have a method of its own, or a class that R would replace with ours.
  hides_class <- !missing(e2) && (overrules(e1, e2) || overrules(e2, e1))
  if (hides_class) {
    return(match.fun(.Generic)(as_host(e1), as_host(e2)))
  }
  e1 <- for_r(e1)
  if (!missing(e2)) e2 <- for_r(e2)
  renew_class(NextMethod())
}

overrules <- function(ours, other) is.object(ours) && is_bare(ours) && !is_bare(other)

#' @rawNamespace if (getRversion() >= "4.3") S3method(chooseOpsMethod, gpu_array, choose_own_method)
choose_own_method <- function(x, y, mx, my, cl, reverse) TRUE

#' @export
Math.gpu_array <- function(x, ...) {
  is_usual <- ...length() == 0 && (is.double(x) || is.complex(x))
  result <- if (is_usual) .Call(C_operate_on_one, .Generic, x, TRUE)
  if (!is.null(result)) {
    return(result)
  }
  if (.Generic == "log" && ...length() == 1) {
    tags <- names(match.call(\(...) NULL))[-1]
    if (has_swapped_base(tags)) {
      return(do.call(log, list(..1, x)))
    }
  }
  device_or(math(.Generic, x, ...), NextMethod())
}

# Where the base is written first, some versions of R give log()'s method each argument under the
# other's name.
has_swapped_base <- function(tags) {
  Math.probe <- function(x, ...) x # nolint: object_name_linter, object_usage_linter.
  is_base_first <- any(!tags[1] %in% c("", "x"), tags[2] == "x")
  is_base_first && !is.object(log(base = 2, structure(1, class = "probe")))
}

math <- function(name, x, ...) {
  check_operands(x)
  if (startsWith(name, "cum")) {
    return(dressed(cumulate(name, x), names = names(x)))
  }
  decline_unless(...length() <= 1, !is.complex(x) || name %in% c("round", "signif"))
  values <- if (name == "log" && ...length() == 1) {
    logarithm(x, ...)
  } else if (name %in% c("round", "signif")) {
    rounded(name, x, ...)
  } else {
    decline_unless(...length() == 0)
    elementwise(name, x)
  }
  # Which functions keep integers as they are depends on the version of R.
  is_double <- is.double(suppressWarnings(match.fun(name)(vector(typeof(x), 1), ...)))
  if (is_double && !is.double(values)) {
    values <- elementwise("as_real", values)
  }
  decline_unless(is_double == is.double(values))
  dressed(values, others = attributes(x))
}

is_plain_number <- function(x) {
  is.numeric(x) && length(x) == 1 && is.null(attributes(x)) && !is.na(x)
}

logarithm <- function(x, base, ...) {
  decline_unless(!missing(base) && is_plain_number(base), base > 0, base != 1, is.finite(base))
  if (base %in% c(2, 10)) {
    return(elementwise(paste0("log", base), x))
  }
  elementwise("/", elementwise("log", x), log(base))
}

rounded <- function(name, x, digits = if (name == "round") 0 else 6, ...) {
  decline_unless(...length() == 0, is_plain_number(digits), digits == trunc(digits))
  if (name == "round" && (digits == 0 || (digits > 0 && typeof(x) %in% c("logical", "integer")))) {
    return(elementwise("round", x))
  }
  decline_unless(abs(digits) <= 22, name == "round" || digits >= 1)
  elementwise(paste0(name, "_to"), x, as.double(digits))
}

#' @export
Complex.gpu_array <- function(z) {
  result <- .Call(C_operate_on_one, .Generic, z, TRUE)
  if (!is.null(result)) {
    return(result)
  }
  z <- for_r(z)
  renew_class(NextMethod())
}

test_each <- function(x) {
  result <- .Call(C_operate_on_one, .Generic, x, FALSE)
  if (!is.null(result)) {
    return(result)
  }
  x <- for_r(x)
  renew_class(NextMethod())
}

#' @export
is.na.gpu_array <- test_each

#' @export
is.nan.gpu_array <- test_each

#' @export
is.finite.gpu_array <- test_each

#' @export
is.infinite.gpu_array <- test_each

ifelse_method <- function(test, yes, no) {
  device_or(otherwise = base::ifelse(as_host(test), as_host(yes), as_host(no)), {
    condition <- elementwise("as_logical", test)
    shape <- attributes(test)
    # As in R, a branch that no element takes need not be valid, and has no say in the type.
    branches <- list(tryCatch(yes, error = identity), tryCatch(no, error = identity))
    if (typeof(branches[[1]]) != typeof(branches[[2]]) || is.list(branches[[1]])) {
      seen <- summarize(condition, "RANGE")
      is_taken <- seen$count > 0 & c(seen$second == 1, seen$first == 0)
      branches[!is_taken] <- list(NA)
    }
    for (branch in branches) {
      if (inherits(branch, "error")) stop(branch)
    }
    values <- elementwise("ifelse", condition, branches[[1]], branches[[2]], length = length(test))
    dressed(values, others = shape)
  })
}

# The method of pmin() or pmax() for all arguments, since any of them may be a device array.
extreme_method <- function(name) {
  own <- match.fun(name)
  function(..., na.rm = FALSE) { # nolint: object_name_linter.
    operands <- list(...)
    if (!any(vapply(operands, inherits, NA, "gpu_array"))) {
      return(own(..., na.rm = na.rm))
    }
    device_or(otherwise = do.call(own, c(as_host(operands), na.rm = list(na.rm))), {
      check_operands(...)
      n <- max(lengths(operands))
      decline_unless(is_flag(na.rm), ...length() > 1, all(n %% lengths(operands) == 0))
      operation <- if (na.rm) paste0(name, "_known") else name
      if (!is_gpu(..1) && !is_gpu(..2)) {
        operands[[1]] <- lift(..1, Find(is_gpu, operands), TRUE)
      }
      values <- Reduce(\(a, b) elementwise(operation, a, b, length = n), operands)
      shape <- attributes(..1)
      if (length(..1) < n) {
        shape[c("names", "dim", "dimnames")] <- NULL
      }
      dressed(values, others = shape)
    })
  }
}
