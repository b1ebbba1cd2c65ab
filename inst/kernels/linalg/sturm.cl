// The eigenvalues of a symmetric tridiagonal matrix, each by bisection on Sturm's count. A column
// of `band` is a value of the diagonal and the one before it in its row.
#include "bisection.cl"

// How many eigenvalues of `sign` times the matrix are at most `x`.
INLINE int count_up_to(CONST_MATRIX(band), real sign, real x) {
  int count = 0;
  real pivot = 1;
  for (int i = 0; i < COLUMNS(band); ++i) {
    pivot = sign * AT(band, 0, i) - x - AT(band, 1, i) * (AT(band, 1, i) / pivot);
    if (fabs(pivot) < REAL_MIN) pivot = -REAL_MIN;
    count += pivot < 0;
  }
  return count;
}

// The largest come first. The matrix is scaled so that all lie within 4 of 0.
kernel void bisect_values(MATRIX(values), CONST_MATRIX(band)) {
  const int j = get_global_id(0), n = COLUMNS(band);
  if (j >= ROWS(values)) return;
  const real sign = count_up_to(band, band_view, 1, 0) >= n - j ? -1 : 1;
  const int rank = sign > 0 ? n - j : j + 1;
  real size;
  BISECT(size, (real)4, count_up_to(band, band_view, sign, size) >= rank)
  AT(values, j, 0) = size < REAL_MIN / REAL_EPSILON ? 0 : sign * size;
}
