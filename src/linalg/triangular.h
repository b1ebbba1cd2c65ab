// Triangular systems, and the Cholesky factor. Each halves its matrix down to a panel, so that most
// of the work is in large products.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

// Only the named triangle of `matrix` is read.
struct Triangle {
  Matrix matrix;
  bool is_upper;
  bool is_unit = false;  // its diagonal is taken as ones

  Triangle t() const { return {matrix.t(), !is_upper, is_unit}; }
};

// Replaces `b` by the solution.
void solve_triangular(const Triangle& triangle, const Matrix& b);
// Of a lower triangle, with zeros above it.
Matrix inverse_of_lower(const Triangle& triangle);

// The upper factor, from the upper triangle. Throws Declined unless it is clearly positive
// definite.
Matrix cholesky(const Matrix& a);
// The inverse of the matrix that has this upper factor.
Matrix inverse_from_cholesky(const Matrix& factor);

// Throws Declined unless they are all finite, and with `needs_nonzero` none is 0.
std::vector<double> checked_diagonal(const Matrix& matrix, bool needs_nonzero);

}  // namespace anygpu
