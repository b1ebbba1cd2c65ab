// The steps on one diagonal block, of at most PANEL rows, which local memory holds.
#include "matrix.cl"

// Puts the lower triangle of `m` in `block`, with the identity beyond it.
#define LOAD_LOWER(block, m, is_unit)                                             \
  _Pragma("unroll") for (int n = 0; n < PANEL / LANES; ++n) {                     \
    const int i = ITEM % PANEL, j = n * LANES + ITEM / PANEL;                                     \
    block[j][i] = i < ROWS(m) && j + (is_unit) <= i ? AT(m, i, j) : (real)(i == j); \
  }

// Replaces `b` by the solution of l x = b. A work-item keeps one column in registers.
kernel void substitute(MATRIX(b), CONST_MATRIX(l), long is_unit) {
  local real block[PANEL][PANEL + 1];
  const long column = get_global_id(0);
  const int rows = column < COLUMNS(b) ? ROWS(b) : 0;
  real x[PANEL];
#pragma unroll
  for (int i = 0; i < PANEL; ++i) x[i] = i < rows ? AT(b, i, column) : 0;
  LOAD_LOWER(block, l, is_unit)
  WAIT();
#pragma unroll UNROLLED
  for (int j = 0; j < PANEL; ++j) {
    if (!is_unit) x[j] /= block[j][j];
#pragma unroll UNROLLED
    for (int i = 0; i < PANEL; ++i) {
      if (i > j) x[i] -= block[j][i] * x[j];
    }
  }
#pragma unroll
  for (int i = 0; i < PANEL; ++i) {
    if (i < rows) AT(b, i, column) = x[i];
  }
}

// Replaces the lower triangle of `a` by its Cholesky factor. One group does it. A pivot that is not
// positive leaves 0 or NaN on the diagonal.
kernel void factor_block(MATRIX(a)) {
  local real block[PANEL][PANEL + 1];
  const int i = ITEM % PANEL, lane = ITEM / PANEL;
  LOAD_LOWER(block, a, 0)
  for (int j = 0; j < ROWS(a); ++j) {
    WAIT();
    const real share = block[j][i] / block[j][j];
#pragma unroll
    for (int n = 0; n < PANEL / LANES; ++n) {
      const int k = n * LANES + lane;
      if (k > j && k <= i) block[k][i] -= share * block[j][k];
    }
  }
  WAIT();
  for (int j = lane; j <= i && i < ROWS(a); j += LANES) {
    const real root = sqrt(block[j][j]);
    AT(a, i, j) = i == j ? root : block[j][i] / root;
  }
}
