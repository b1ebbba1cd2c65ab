// The eigenvalues of a symmetric band, or the singular values of another, from the largest down.
#pragma once

#include <functional>

#include "linalg/condense.h"

namespace anygpu {

// A small matrix on the host is left * diag(values) * right'. Both are square and in R's order.
struct SmallSpectrum {
  std::vector<double> values;
  std::vector<double> left;  // none for a symmetric one
  std::vector<double> right;
};

using SmallSolver =
    std::function<SmallSpectrum(const std::vector<double>& matrix, size_t rows, bool is_symmetric)>;

// By bisection. `like` gives the device and the precision.
std::vector<double> band_values(const Band& band, const Matrix& like);

// By divide and conquer. `right` and `left` get the vectors, and must hold zeros. `left` may be
// empty, and is for a symmetric band.
std::vector<double> band_spectrum(Band band, const Matrix& left, const Matrix& right,
                                  const SmallSolver& solver);

}  // namespace anygpu
