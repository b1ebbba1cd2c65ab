// Covariances and correlations over each pair's own complete rows.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

struct Relations {
  Matrix values;
  bool has_constant;  // some correlation is NA for that reason
};

// Of the columns of `x` with those of `y`. Throws Declined if a sum of squares is out of range.
Relations relate_pairs(const Matrix& x, const Matrix& y, bool is_symmetric, bool scales);

}  // namespace anygpu
