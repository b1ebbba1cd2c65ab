// Fills, copies and permutations of matrices.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

enum class Part { all, upper, under_diagonal };

// With zeros, and `diagonal` on the diagonal.
void fill(const Matrix& to, double diagonal, Part part = Part::all);
// The values are multiplied by 2 to the `exponent`.
void copy(const Matrix& to, const Matrix& from, Part part = Part::all, int exponent = 0);
Matrix copy_of(const Matrix& from);
// Copies the upper triangle onto the lower.
void mirror(const Matrix& square);
// Multiplies each column by 2 to the power in that column of `exponents`.
void scale_columns(const Matrix& matrix, const Matrix& exponents, Part part);

// Column j of `to` gets column `columns[j]` of `from`.
void gather_columns(const Matrix& to, const Matrix& from, const Array& columns);
// The same in place.
void permute_columns(const Matrix& matrix, const Indices& columns);

// How many of `count` rows or columns to take at once, where a copy of all would be too much room.
size_t slice_of(size_t count);

// In R's order.
std::vector<double> values_of(const Matrix& matrix);

}  // namespace anygpu
