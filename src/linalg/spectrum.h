// eigen() of a symmetric matrix, and svd(). Both throw Declined unless all values are finite.
#pragma once

#include "linalg/band.h"

namespace anygpu {

// The matrix is left * diag(values) * right'. A matrix of vectors that was not asked for is empty.
struct Spectrum {
  std::vector<double> values;
  Matrix left;
  Matrix right;
};

// Of the lower triangle. The vectors are `right`.
Spectrum eigen_of(const Matrix& a, bool needs_vectors, const SmallSolver& solver);

// With this many vectors on each side.
Spectrum svd_of(const Matrix& a, size_t left_count, size_t right_count, const SmallSolver& solver);

}  // namespace anygpu
