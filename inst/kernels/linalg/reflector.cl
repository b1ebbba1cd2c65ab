// A Householder reflector, in the form that R's qr() stores: v is the column over its signed
// length, with 1 added to its first value, the head. The reflector is 1 - v v' / head, or the
// identity if the head is 0. Columns must have been scaled so that their squares can't overflow.
#include "matrix.cl"

typedef struct {
  real length;  // the column becomes minus this, and zeros
  real head;
  real scale;  // turns the rest of the column into the rest of v
} Reflector;

// `squares` is the sum over the rest of the column. A rest so small that this may have lost digits
// is far below the rounding of a scaled column, and counts as zero.
INLINE Reflector reflector_of(real first, real squares) {
  const bool has_rest = squares > REAL_MIN / REAL_EPSILON;
  const real size = has_rest ? sqrt(first * first + squares) : fabs(first);
  const real length = first < 0 ? -size : size;
  return (Reflector){length, size == 0 ? 0 : 1 + first / length, has_rest ? 1 / length : 0};
}
