// Summaries of a whole array, and of its rows or columns, by R's rules for types and missing
// values. These are in C++ because R's share of the work would show beside a pass over 1e8 numbers.
// All give NULL for what is left to R.
#pragma once

#include "boundary.h"

namespace anygpu {

// A few plain values of which the Summary function `name` gives the same as it does of `x`.
SEXP stand_in(SEXP name, SEXP x, SEXP skips_missing, SEXP only_finite);
SEXP mean_of_array(SEXP x, SEXP skips_missing);
SEXP variance_of_array(SEXP x, SEXP skips_missing);
// Of rowSums(x, dims = dims) and its kin, with no attributes.
SEXP sum_margin(SEXP x, SEXP dims, SEXP of_rows, SEXP means, SEXP skips_missing);

}  // namespace anygpu
