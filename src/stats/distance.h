// Distances between the rows of matrices, by the rules of R's dist().
#pragma once

#include <functional>

#include "linalg/matrix.h"

namespace anygpu {

// In the order of dist()'s methods; and the square of the first.
enum class Metric { euclidean, maximum, manhattan, canberra, binary, minkowski, squared };

struct Measure {
  Metric metric;
  double power;
  bool is_finite;  // all the values are, so no term is left out
};

// Is told what share of some work is done.
using Progress = std::function<void(double)>;

// As a `dist` object holds them.
Array distances_within(const Matrix& x, const Measure& measure, const Progress& progress);
// With a row for each of `x`.
Matrix distances_between(const Matrix& x, const Matrix& y, const Measure& measure,
                         const Progress& progress);

// A row for each of `x`, with the nearest first. Where there are too few, the rest are NA.
struct Nearest {
  Matrix distances;
  Array rows;  // of `y`, counted from 1
};

// With `skips_own`, the two are one matrix, and no row is its own neighbour.
Nearest nearest_rows(const Matrix& x, const Matrix& y, size_t count, bool skips_own,
                     const Measure& measure, const Progress& progress);

}  // namespace anygpu
