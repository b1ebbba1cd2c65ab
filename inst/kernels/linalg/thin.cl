// Products whose result is a vector, or too small for a tile, and so are bound by memory.
#include "product.cl"

// `ways` work-items share each cell's sum. They are neighbours if `along`, which is for an `a`
// whose values lie along the depth; otherwise neighbours take neighbouring cells. Without `has_b`,
// ones stand in for `b`.
kernel void multiply_thin(PRODUCT, long cells, long ways, long along, long has_b) {
  local real shares[GROUP];
  const int way_count = ways, group_cells = GROUP / way_count;
  const int way = along ? ITEM % way_count : ITEM / group_cells;
  const long own = (long)GROUP_ID * group_cells + (along ? ITEM / way_count : ITEM % group_cells);
  const long cell = min(own, cells - 1), i = cell % ROWS(c), line = cell / ROWS(c);
  const long j = line % COLUMNS(c);
  const int depth = ENTER_LAYER(line / COLUMNS(c));
  global const real *x = &AT(a, i, way), *y = &AT(b, j, way);
  const long x_step = ACROSS(a) * ways, y_step = ACROSS(b) * ways;
#define TERM(n) (x[n * x_step] * (has_b ? y[n * y_step] : 1))
  real sum = 0;
  int left = (depth - way + way_count - 1) / way_count;
  for (; left >= 8; left -= 8, x += 8 * x_step, y += 8 * y_step) {
    real part = 0;
#pragma unroll
    for (int n = 0; n < 8; ++n) part += TERM(n);
    sum += part;
  }
  for (int n = 0; n < left; ++n) sum += TERM(n);

  shares[ITEM] = sum;
  for (int reach = way_count / 2; reach > 0; reach /= 2) {
    WAIT();
    if (way < reach) shares[ITEM] += shares[ITEM + reach * (along ? 1 : group_cells)];
  }
  if (way == 0 && own < cells) {
    const real total = OLD_SUM(i, j) + shares[ITEM];
    PUT_SUM(i, j, total);
  }
}

// Arithmetic in singles may turn NA into NaN. A group marks one row of `c` again.
kernel void spread_na(MATRIX(c), CONST_MATRIX(a)) {
  local real room[GROUP];
  const long i = GROUP_ID % ROWS(c), layer = GROUP_ID / ROWS(c);
  TAKE_LAYER(c, layer);
  TAKE_LAYER(a, layer);
  real seen = 0;
  for (long k = ITEM; k < COLUMNS(a); k += GROUP) seen = is_na_real(AT(a, i, k)) ? 1 : seen;
  if (over_group(room, seen, false) == 0) return;
  for (long j = ITEM; j < COLUMNS(c); j += GROUP) AT(c, i, j) = NA_REAL;
}
