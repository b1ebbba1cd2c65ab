// The steps on one diagonal block, of at most PANEL rows. A work-item keeps some values of one row
// in registers, and at each step local memory passes round the row or column that is finished.
#include "matrix.cl"

#define ROW (ITEM % PANEL)
#define LANE (ITEM / PANEL)
// Value n of a work-item is in this column.
#define COLUMN(n) ((n) * LANES + LANE)
#define EACH (PANEL / LANES)
#define LOWER(m, j) (ROW < ROWS(m) && (j) <= ROW ? AT(m, ROW, j) : 0)

// Replaces `b` by the solution of l x = b. A group takes PANEL columns.
kernel void substitute(MATRIX(b), CONST_MATRIX(l), long is_unit) {
  local real block[PANEL][PANEL], solved[PANEL][PANEL];
  const long left = (long)GROUP_ID * PANEL;
#define HAS(n) (ROW < ROWS(b) && left + COLUMN(n) < COLUMNS(b))
  const real pivot = is_unit || ROW >= ROWS(l) ? 1 : AT(l, ROW, ROW);
  real x[EACH];
#pragma unroll
  for (int n = 0; n < EACH; ++n) {
    x[n] = HAS(n) ? AT(b, ROW, left + COLUMN(n)) : 0;
    block[COLUMN(n)][ROW] = LOWER(l, COLUMN(n));
  }
  const real inverse = 1 / pivot;
  for (int j = 0; j + 1 < ROWS(l); ++j) {
#pragma unroll
    for (int n = 0; n < EACH; ++n) {
      if (ROW == j) solved[j][COLUMN(n)] = x[n] * inverse;
    }
    WAIT();
#pragma unroll
    for (int n = 0; n < EACH; ++n) {
      if (ROW > j) x[n] -= block[j][ROW] * solved[j][COLUMN(n)];
    }
  }
#pragma unroll
  for (int n = 0; n < EACH; ++n) {
    if (HAS(n)) AT(b, ROW, left + COLUMN(n)) = x[n] / pivot;
  }
}

// Replaces the lower triangle of `a` by its Cholesky factor. One group does it. A pivot that is not
// positive leaves 0 or NaN on the diagonal.
kernel void factor_block(MATRIX(a)) {
  local real done[PANEL][PANEL];
  real x[EACH];
#pragma unroll
  for (int n = 0; n < EACH; ++n) x[n] = LOWER(a, COLUMN(n));
  for (int j = 0; j < ROWS(a); ++j) {
#pragma unroll
    for (int n = 0; n < EACH; ++n) {
      if (COLUMN(n) == j) done[j][ROW] = x[n];
    }
    WAIT();
    const real share = done[j][ROW] / done[j][j];
#pragma unroll
    for (int n = 0; n < EACH; ++n) {
      if (COLUMN(n) > j) x[n] -= share * done[j][COLUMN(n)];
    }
  }
#pragma unroll
  for (int n = 0; n < EACH; ++n) {
    const int j = COLUMN(n);
    if (ROW >= ROWS(a) || j > ROW) continue;
    const real root = sqrt(done[j][j]);
    AT(a, ROW, j) = j == ROW ? root : x[n] / root;
  }
}
