// Counts and sums by group. keys.h says which arrays they take.
#pragma once

#include "array/keys.h"

namespace anygpu {

// How many of the integers in `x` are 1, 2, and so on up to `bins`.
Array count_bins(const Array& x, uint32_t bins);

// A row of column sums for each set of the rows of `x`. `places` lists every row, with each set's
// together, and `starts` has where in that list each set begins. Both are integers, counted from 1.
Array sum_row_sets(const Array& x, const Array& places, const Array& starts, bool drops_missing);

}  // namespace anygpu
