# The steps of which functions on device arrays are made. A step ignores attributes and gives a
# device array with none. It may be given plain operands, as long as one is on a device.
#
# "Places" are the device's own indices: they count from 0, and -1 stands for NA. Only steps may
# see them. src/array/operations.cpp has the operations on them.

# Gives `code`, unless it declines; then R works out `otherwise`, by reading the data. Whatever is
# rare or wrong is declined, so that R gives its own answer or error.
device_or <- function(code, otherwise) {
  frame <- parent.frame()
  caller <- sys.parent()
  tryCatch(code, anygpu_declined = function(condition) {
    pass_first_to_r(sys.function(caller), frame)
    renew_class(otherwise)
  })
}

# `x` as R's own functions are fastest on it: plain, if it is on a CPU that "auto" took.
for_r <- function(x) .Call(C_for_r, x)

# Puts for_r() of a method's first argument in its place, where NextMethod() will find it too.
pass_first_to_r <- function(method, frame) {
  name <- names(formals(method))[1]
  if (!is.null(name) && name != "..." && !eval(call("missing", as.name(name)), frame)) {
    frame[[name]] <- for_r(frame[[name]])
  }
}

# So that R's own function does not dispatch to ours. It moves no data.
unclassed <- function(x) if (inherits(x, "gpu_array")) unclass(for_r(x)) else x

decline <- function(device_without_doubles = "") {
  if (nzchar(device_without_doubles)) {
    mention_no_doubles(device_without_doubles)
  }
  stop(structure(class = c("anygpu_declined", "condition"), list(message = "declined")))
}

decline_unless <- function(...) {
  for (i in seq_len(...length())) {
    if (!isTRUE(...elt(i))) decline()
  }
}

# Declines unless these are all operands, and one is on a device.
check_operands <- function(...) .Call(C_check_operands, list(...))

is_count <- function(x) is.numeric(x) && length(x) == 1 && isTRUE(x >= 1 & x < 2^52 & x == trunc(x))

is_single <- function(x) identical(.Call(C_locate_array, x)$type, "float")

renew_class <- function(x) .Call(C_renew_class, x)

# Whether it has no class but the one that as_gpu() gives.
is_bare <- function(x) .Call(C_report_bare, x)

# A step's result as users get it, with these attributes.
dressed <- function(x, ..., others = NULL) {
  attributes(x) <- c(list(...), others[names(others) != "class"])
  renew_class(x)
}

# NULL if no dimension has any.
as_dimnames <- function(labels) if (any(lengths(labels) > 0)) labels

# A row of the table of operations. The result is as long as the longest operand, or `length`.
elementwise <- function(name, ..., length = 0) .Call(C_apply_operation, name, list(...), length)

# `x` on the device of `like`. Plain doubles that are to stand beside its values take its precision.
lift <- function(x, like, as_value = FALSE) .Call(C_lift_array, x, like, as_value)

# The places 0 to n - 1, on the device of `like`.
counter <- function(like, n) .Call(C_count_places, like, n)

# The values at these places, and NA at any that `x` lacks.
take <- function(x, places) elementwise("take", x, places)

recycle <- function(x, n) elementwise("same", x, length = n)

# The `values` where `keep` is TRUE; NULL if there are none.
compact <- function(keep, values) .Call(C_compact_array, keep, values)

# For each of `size` places, where in `places` it last stands.
invert <- function(places, size) .Call(C_invert_places, places, size)

# Places as R's indices into a vector of length `n`.
as_indices <- function(places, n) {
  elementwise(if (n > .Machine$integer.max) "count_real" else "count_integer", places, 1, 1)
}

# For each cell of an array with these `sides`, in order: the sum over its dimensions of its
# coordinate times that dimension's stride. A coordinate is first looked up in `tables`, if there is
# one for its dimension.
walk_sides <- function(like, sides, strides, tables = list()) {
  cells <- counter(like, prod(sides))
  steps <- strides_of(sides)
  places <- 0
  for (d in which(strides != 0)) {
    coordinate <- elementwise("digit", cells, steps[d], sides[d])
    if (d <= length(tables) && !is.null(tables[[d]])) {
      coordinate <- take(tables[[d]], coordinate)
    }
    places <- elementwise("advance", places, coordinate, strides[d])
  }
  places
}

strides_of <- function(sides) cumprod(c(1, sides))[seq_along(sides)]

# Of the values that are not missing: the `first` and `second` outcome of a reduction in
# inst/kernels/array/states.cl, and their `count`; also whether it `saw_na` or `saw_nan`.
summarize <- function(x, reduction) .Call(C_summarize_array, x, reduction)

# `f` of the real and of the imaginary parts, put together.
by_parts <- function(z, f) elementwise("complex", f(elementwise("Re", z)), f(elementwise("Im", z)))

# `due` has the bits of src/array/alarms.h. The texts are R's own.
warn_of_values <- function(due) {
  texts <- c(
    "NaNs produced",
    "NAs produced by integer overflow",
    "longer object length is not a multiple of shorter object length",
    sprintf(gettext('NaNs produced in function "%s"', domain = "R"), "atanh")
  )
  for (text in texts[bitwAnd(due, c(1, 2, 4, 8)) > 0]) {
    warning(text, call. = FALSE, domain = "R")
  }
}
