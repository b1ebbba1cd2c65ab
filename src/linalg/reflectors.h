// Householder reflectors, as inst/kernels/linalg/reflector.cl has them.
#pragma once

#include "linalg/matrix.h"

namespace anygpu {

// Their product, first to last, is an orthogonal matrix Q. There is one for each of `heads`, a
// column, and the rest of each is under the diagonal of `stored`.
struct Reflectors {
  Matrix stored;
  Matrix heads;

  size_t count() const { return heads.rows; }
  // They act on the rows from `first` on.
  Reflectors range(size_t first, size_t length) const {
    return {stored.from(first, first), heads.row_range(first, length)};
  }
};

// Replaces `c` by Q c, or by Q' c.
void reflect(const Reflectors& reflectors, const Matrix& c, bool is_transposed);

}  // namespace anygpu
