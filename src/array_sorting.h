// The steps that sort, select and group, in the manner of array_steps.h. R/array-sort.R,
// R/array-quantile.R and R/array-grouping.R say what each does.
#pragma once

#include "boundary.h"

namespace anygpu {

SEXP sort_array(SEXP x, SEXP decreasing, SEXP na_last, SEXP values, SEXP places);
SEXP rank_array(SEXP x, SEXP ties, SEXP na_last);
SEXP survey_array(SEXP x);
SEXP select_array(SEXP x, SEXP survey, SEXP ranks);
SEXP tabulate_array(SEXP x, SEXP bins);
SEXP sum_array_rows(SEXP x, SEXP places, SEXP starts, SEXP skips_missing);

}  // namespace anygpu
