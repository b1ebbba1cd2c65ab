// Reflects a matrix to one that has two diagonals. The matrix must be scaled so that its
// largest value is near 1. It is overwritten by the reflectors.
#pragma once

#include "linalg/reflectors.h"

namespace anygpu {

// Symmetric and tridiagonal, or else upper and bidiagonal.
struct Band {
  bool is_symmetric;
  std::vector<double> diagonal;
  std::vector<double> beside;  // one fewer
};

// The matrix is left * band * right', where `right` acts on all rows but the first. For a symmetric
// one, `right` is on both sides.
struct Condensed {
  Band band;
  Reflectors left;
  Reflectors right;
};

Condensed tridiagonalize(const Matrix& symmetric);
// It has at least as many rows as columns.
Condensed bidiagonalize(const Matrix& tall);

}  // namespace anygpu
