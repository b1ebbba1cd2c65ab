#' Make an R function of an OpenCL kernel
#'
#' `gpu_kernel()` gives a function whose arguments are the kernel's parameters, in order.
#' `gpu_program()` gives one for each kernel in a source. They hold the source and all that it
#' includes, and touch no device until they are called. So they can sit at the top level of a
#' package, be saved, and travel to a worker.
#'
#' @section Inputs and outputs:
#' A pointer to `const` or `constant` data is an input. Any other `global` pointer is an output,
#' unless `outputs` names some, which makes the rest inputs. **No argument changes unasked.** An
#' output is given as one of these:
#'
#' * [gpu_output()]: a new array.
#' * An array: the kernel gets a copy, and the result has its attributes.
#' * [gpu_inplace()]: a variable to update. It is not in the result.
#' * Nothing: zeros in the shape of the first `global` input. This is only for a sole output or one
#'   named in `outputs`, and only if one work-item runs for each element.
#'
#' One output is returned as it is, and several as a named list. They are device arrays if any
#' argument was one or `.gpu = TRUE`, and otherwise plain R vectors. A `local` pointer takes
#' [gpu_local()].
#'
#' @section The launch:
#' Exactly `.global` work-items run, in groups of `.local`, with ids that start at `.offset`. Each
#' is 1 to 3 numbers. Arrays are never recycled or transposed: a matrix is stored column by column.
#'
#' `.global` may be left out if all `global` arrays have one length, and the kernel uses one
#' dimension and no groups. A kernel that uses `local` memory, barriers or group ids needs `.local`
#' or `reqd_work_group_size`. As in C, a kernel must keep within its arrays.
#'
#' With no `.local`, any size runs at full speed, unless the kernel calls `get_global_size()` or
#' `get_global_offset()`. Then the groups must divide `.global`, and a prime size is very slow on a
#' GPU: pass the size as a parameter instead.
#'
#' A call returns as soon as the work is queued, unless it needs a result on the host or the kernel
#' calls `printf()`. What that prints goes to R's console.
#'
#' @section Types:
#' Types are resolved on each device, through typedefs and macros.
#'
#' | Parameter | Takes | Gives |
#' |---|---|---|
#' | `double`, `float`, `half` | numbers | double |
#' | `int`, `short`, `ushort`, `char` | whole numbers, logicals; `char` also raw | integer |
#' | `uint`, `long`, `ulong` | whole numbers | double |
#' | `uchar` | raw, whole numbers | raw |
#' | `float4` and other vectors | 4 numbers in a row for each element | the same |
#' | `double2`, `float2` | also complex | double, in pairs |
#' | a struct | raw, with the struct's size for each element | raw |
#'
#' Lengths count whole elements. A value that does not fit is an error, and so is a 64-bit result
#' that a double can't hold. An output keeps its OpenCL type on the device, and goes to the next
#' kernel unconverted. Images, samplers and pipes are not supported.
#'
#' @section `<anygpu.cl>`:
#' Nothing is put before your source but `defines`. `#include <anygpu.cl>` brings:
#'
#' * `real`, `real2` to `real16`, `REAL_EPSILON`, `REAL_MAX` and `REAL_PI`. `real` is `double`, or
#'   `float` if the floating-point device arrays passed all are, or with `.real = "float"`.
#' * `NA_REAL`, `NA_DOUBLE`, `NA_FLOAT`, `NA_INTEGER` and `NA_LOGICAL`.
#' * `is_na_real()`, `is_na_double()`, `is_na_float()` and `is_na_int()`, which are true for `NA`
#'   alone. `isnan()` is true for both `NA` and `NaN`.
#'
#' @section The host:
#' A kernel runs on the host when that is selected. It also does when the device has no double
#' precision, and the kernel has a double parameter or can't be built there.
#'
#' The host runs the same source, translated to C++, on `anygpu.threads` threads. A package's
#' kernels are compiled when it is built; see [use_anygpu()]. Any other is compiled at its first
#' call and cached, which needs the compiler that R builds packages with. OpenCL 1.2 is covered, but
#' for images, inline assembly and `half` arithmetic. What is not covered is an
#' `anygpu_error_unsupported` that names it.
#'
#' A `fallback` takes the place of all that. It is called by name with those of the kernel's
#' parameters that it has as arguments, as plain vectors, and with `.global` if it has that. It
#' returns the output, or a named list of all the outputs. They get the type and shape that the
#' kernel's would have.
#'
#' @param source A character vector of OpenCL C, joined in order by line breaks.
#' @param file A character vector of paths, joined in order, in place of `source`.
#' @param package A string: the package whose `inst/kernels` folder holds `file` and its includes.
#'   An `#include` is sought beside the file that has it, then beside each `file`, then in that
#'   folder, and for `source` in the working directory. A source with its includes may be 16 MB and
#'   nest 64 deep, and its macros may expand to 2^24 tokens.
#' @param name A string: the kernel to take, if the source has several.
#' @param outputs A character vector of the parameters that are outputs. For `gpu_program()`, a list
#'   of them, named by kernel.
#' @param defines A named list or vector of macros. Whole numbers and flags are written as integers,
#'   other numbers in full, and strings as they are.
#' @param options A character vector of standard `-cl-*` compiler flags.
#' @param fallback A function that the host calls in place of the kernel. For `gpu_program()`, a
#'   list of them, named by kernel.
#' @returns A function of class `gpu_kernel`, or a named list of them. Besides the kernel's
#'   parameters it takes `.global`, `.local`, `.offset`, `.gpu` and `.real`.
#' @examples
#' axpy <- gpu_kernel(
#'   "kernel void axpy(global double *out, global const double *x, global const double *y,
#'                     double a) {
#'      size_t i = get_global_id(0);
#'      out[i] = a * x[i] + y[i];
#'    }",
#'   fallback = function(x, y, a) a * x + y
#' )
#' axpy
#' axpy(x = 1:5, y = rep(0.5, 5), a = 2)
#'
#' program <- gpu_program(
#'   "kernel void scale(global float *x) { x[get_global_id(0)] *= FACTOR; }
#'    kernel void clear(global float *x) { x[get_global_id(0)] = 0; }",
#'   defines = list(FACTOR = 3)
#' )
#' names(program)
#' @export
gpu_kernel <- function(source = NULL, file = NULL, package = NULL, name = NULL, outputs = NULL,
                       defines = NULL, options = NULL, fallback = NULL) {
  read <- read_source(source, file, package, defines, options, parent.frame())
  found <- names(read$kernels)
  if (is.null(name) && length(found) > 1) {
    abort(
      "argument", "The source has several kernels: ", backquote(found),
      ". Choose one with `name`, or use gpu_program()."
    )
  }
  if (is.null(name)) name <- found
  check_argument(is_string(name), "name", "a string")
  check_kernel_names(name, "name", found)
  new_kernel(read$program, name, read$kernels[[name]], outputs, fallback)
}

#' @rdname gpu_kernel
#' @export
gpu_program <- function(source = NULL, file = NULL, package = NULL, outputs = NULL, defines = NULL,
                        options = NULL, fallback = NULL) {
  read <- read_source(source, file, package, defines, options, parent.frame())
  found <- names(read$kernels)
  by_kernel <- list(outputs = outputs, fallback = fallback)
  for (argument in names(by_kernel)) {
    value <- by_kernel[[argument]]
    is_named <- length(value) == 0 || (is.list(value) && !is.null(names(value)))
    check_argument(is_named, argument, "a list named by kernel")
    check_kernel_names(names(value), argument, found)
  }
  Map(found, read$kernels, f = function(name, parameters) {
    new_kernel(read$program, name, parameters, outputs[[name]], fallback[[name]])
  })
}

check_kernel_names <- function(names, argument, found) {
  unknown <- setdiff(names, found)
  if (length(unknown) > 0) {
    abort(
      "argument", "`", argument, "` names ", backquote(unknown),
      ", but the source's kernels are ", backquote(found), "."
    )
  }
}

new_kernel <- function(program, name, parameters, outputs, fallback) {
  check_argument(is.null(outputs) || is.character(outputs), "outputs", "names of parameters")
  check_argument(is.null(fallback) || is.function(fallback), "fallback", "a function")
  writable <- parameters$names[parameters$writable]
  if (!all(outputs %in% writable)) {
    abort(
      "argument", "`outputs` names ", backquote(setdiff(outputs, writable)), ", but `", name,
      "` can write only to ", backquote(writable), "."
    )
  }
  # A parameter with no name, or a repeated one, is for the compiler to complain of.
  arguments <- make.unique(sub("^$", "unnamed", parameters$names))
  if (any(nchar(arguments, "bytes") > 10000)) {
    abort("build", "R allows the name of a parameter at most 10000 characters.")
  }
  # Names that start with a dot can't be a parameter's, so no parameter can hide them.
  scope <- new.env(parent = topenv())
  scope$.kernel <- list(
    name = name, parameters = arguments, outputs = outputs, fallback = fallback, program = program
  )
  dotted <- formals(function(..., .global = NULL, .local = NULL, .offset = NULL, .gpu = FALSE,
                             .real = NULL) {
    NULL
  })
  required <- structure(rep(dotted["..."], length(arguments)), names = arguments)
  kernel <- as.function(c(required, dotted, quote(.run(.call_kernel, .kernel))), scope)
  structure(kernel, class = c("gpu_kernel", "function"))
}

# Saved kernels call this by name, with the `.call_kernel` that .onLoad() sets. It is no closure
# because that would add a tenth to the time of a small call.
.run <- .External2

#' @export
print.gpu_kernel <- function(x, ...) {
  kernel <- environment(x)$.kernel
  parameters <- .Call(C_describe_kernel, kernel)
  cat("<gpu_kernel> ", kernel$name, ", from ", kernel$program$files[[1]]$name, "\n", sep = "")
  writeLines(sprintf("  %s  %s", format(parameters$declaration), parameters$role))
  invisible(x)
}

#' A kernel's limits on the selected device
#'
#' Builds the kernel if need be, and reports what a launch of it must respect.
#'
#' @param kernel A function from [gpu_kernel()].
#' @param .real A string, `"double"` or `"float"`: the type of `real`, if the kernel uses it.
#' @returns A list:
#'   * `max_work_group`: the most work-items in a group.
#'   * `work_group_multiple`: groups run best at multiples of this size.
#'   * `local_memory`: the bytes of `local` variables that the kernel declares.
#'   * `required_work_group`: its `reqd_work_group_size`, or no numbers.
#' @examples
#' clear <- gpu_kernel("kernel void clear(global int *x) { x[get_global_id(0)] = 0; }",
#'   fallback = function(x) 0 * x
#' )
#' gpu_kernel_info(clear)
#' @export
gpu_kernel_info <- function(kernel, .real = NULL) {
  check_argument(inherits(kernel, "gpu_kernel"), "kernel", "a function from gpu_kernel()")
  .Call(C_report_kernel_limits, environment(kernel)$.kernel, .real)
}
