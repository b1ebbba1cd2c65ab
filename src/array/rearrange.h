// The two moves of values that "take" can't make, or would make slowly.
#pragma once

#include "array/expression.h"

namespace anygpu {

// Of a matrix with this many rows.
Expression transposed(const Expression& x, size_t rows);

// For each of `size` places, the last of `places` that names it, or -1.
Expression inverted(const Expression& places, size_t size);

}  // namespace anygpu
