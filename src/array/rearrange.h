// The two moves of values that "take" can't make, or would make slowly.
#pragma once

#include "array/expression.h"

namespace anygpu {

// Of a matrix with this many rows. That of a computed one is lazy, so a product can do without it.
Expression transposed(const Expression& x, size_t rows);
Expression transpose_now(const Expression& x, size_t rows);
// Whether it is a lazy one that transpose_now() computes faster than a fused kernel would.
bool is_wide_transposition(const Node& x);

// For each of `size` places, the last of `places` that names it, or -1.
Expression inverted(const Expression& places, size_t size);

}  // namespace anygpu
