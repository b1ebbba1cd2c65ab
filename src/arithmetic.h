// R's operators and functions of one vector, with R's rules for lengths and attributes. These are
// in C++ because small operations are made of little else. Both give NULL for what is left to R.
#pragma once

#include "boundary.h"

namespace anygpu {

SEXP operate_on_two(SEXP name, SEXP x, SEXP y);
// The result has all the attributes of `x`, or without `keeps_all`, its names and dimensions.
SEXP operate_on_one(SEXP name, SEXP x, SEXP keeps_all);

}  // namespace anygpu
