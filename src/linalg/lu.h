// Gaussian elimination with partial pivoting. Whatever is not finite throws Declined.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

struct Determinant {
  double log_size;
  int sign;
};

Determinant determinant_of(const Matrix& a);

// These throw Declined unless R's test against `tolerance` is sure to find `a` not singular.
Matrix solution_of(const Matrix& a, const Matrix& b, double tolerance);
Matrix inverse_of(const Matrix& a, double tolerance);

// The condition number in the 1-norm up to which a solution in this precision is given.
double most_condition(const Matrix& like, double tolerance);

}  // namespace anygpu
