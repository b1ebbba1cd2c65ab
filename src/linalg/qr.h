// The decomposition of R's qr(): Householder's, in which a column goes to the end if what is left
// of it is under `tolerance` of its length.
#pragma once

#include "linalg/reflectors.h"

namespace anygpu {

struct Decomposition {
  Reflectors q;  // `stored` has R in its upper triangle
  Indices order;
  size_t rank;
};

// Throws Declined unless all values are finite, or if singles can't tell the rank.
Decomposition decompose_qr(const Matrix& a, double tolerance);

}  // namespace anygpu
