// Reductions and scans. Each computes its operand in the same kernel, and takes integers,
// logicals, singles and reals. A product takes complex numbers too.
#pragma once

#include "array/expression.h"

namespace anygpu {

// inst/kernels/array/states.cl has each one's arithmetic, and its first and second outcome.
enum class Reduction { sum, product, range, largest };

// Throws Declined if there is none of this name.
Reduction reduction_named(std::string_view name);

// Of the values that are not missing. A complex product has its parts in `first` and `second`.
struct Summary {
  double first;
  double second;
  double count;  // for `largest`, the place counted from 1; for `product`, nothing
  bool saw_nan;
  bool saw_na;
};

Summary summarize(const Expression& x, Reduction reduction);

// The sum or mean of each row or column of a matrix of singles or reals.
Expression margin_sums(const Expression& x, size_t rows, bool of_rows, bool means,
                       bool skips_missing);

// The outcome up to each place. An integer that overflows is NA, at that place alone.
Expression cumulate(const Expression& x, Reduction reduction, bool second);

// The `values` where `keep` is 1, in order; elsewhere it must be 0. Null if there are none.
Expression compact(const Expression& keep, const Expression& values);

}  // namespace anygpu
