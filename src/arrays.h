// Moves R objects to and from a device, with their attributes.
#pragma once

#include "boundary.h"

namespace anygpu {

// Gives `to` the attributes of `from`, less the class that marks a device array.
void copy_attributes(SEXP to, SEXP from);
// Gives a device array its class, unless it has one of its own.
void mark_as_gpu(SEXP x);
// The same, in place of any that it has.
void set_gpu_class(SEXP x);

// Whether it has no class, or just the one that mark_as_gpu() gives.
bool is_bare(SEXP x);
SEXP report_bare(SEXP x);

// Computes each device array in `x`, at any depth of lists.
SEXP compute_array(SEXP x);
SEXP as_gpu(SEXP x, SEXP type);
SEXP as_host(SEXP x);
// `x` as R's own functions are fastest on it: plain if its device defers to R, and else as it is.
SEXP for_r(SEXP x);
// `x` with the class that its shape and storage now call for.
SEXP renew_class(SEXP x);
// NULL, or the device's name and the OpenCL type.
SEXP locate_array(SEXP x);
// `length` values from each of `starts`, counted from 0, with no attributes.
SEXP peek_array(SEXP x, SEXP starts, SEXP length);

}  // namespace anygpu
