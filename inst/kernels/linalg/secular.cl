// The eigenvalues and eigenvectors of diag(poles) + z z', for poles that rise and are apart, and no
// zero in z (Gu and Eisenstat, 1995). Each row of `terms` belongs to one pole and the root above
// it. A root is held as its offset from the nearer pole, so that its distance to each pole is exact
// to rounding. z is then fitted to the roots found, which makes the vectors orthogonal.
#include "bisection.cl"

#define POLE(i) AT(terms, i, 0)
#define Z(i) AT(terms, i, 1)
#define ORIGIN(i) AT(terms, i, 2)
#define OFFSET(i) AT(terms, i, 3)
#define FITTED(i) AT(terms, i, 4)

// It rises from minus to plus infinity between each pole and the next.
INLINE real secular(local real *room, CONST_MATRIX(terms), real origin, real offset) {
  real sum = 0;
  for (int i = ITEM; i < ROWS(terms); i += GROUP) sum += Z(i) * Z(i) / (POLE(i) - origin - offset);
  return 1 + over_group(room, sum, true);
}

// A group finds one. `reach` is more than the sum of the squares of z.
kernel void find_roots(MATRIX(terms), real reach) {
  local real room[GROUP];
  const int j = GROUP_ID;
  const bool is_last = j + 1 == ROWS(terms);
  const real most = is_last ? reach : (POLE(j + 1) - POLE(j)) / 2;
  const bool is_low = secular(room, terms, terms_view, POLE(j), most) >= 0 || is_last;
  const real origin = POLE(is_low ? j : j + 1), sign = is_low ? 1 : -1;
  real offset;
  BISECT(offset, most, sign * secular(room, terms, terms_view, origin, sign * offset) >= 0)
  if (ITEM == 0) ORIGIN(j) = origin, OFFSET(j) = sign * offset;
}

kernel void fit_z(MATRIX(terms)) {
  const int i = get_global_id(0);
  if (i >= ROWS(terms)) return;
  real square = 1;
  for (int j = 0; j < ROWS(terms); ++j) {
    square *= (ORIGIN(j) - POLE(i) + OFFSET(j)) / (j == i ? 1 : POLE(j) - POLE(i));
  }
  FITTED(i) = copysign(sqrt(square), Z(i));
}

// Value i of vector j, before it is scaled. With `is_left`, the poles are the squares of a diagonal
// that starts with 0, and it is a left singular vector of that matrix with z as its first row.
INLINE real vector_value(CONST_MATRIX(terms), long i, long j, bool is_left) {
  if (is_left && i == 0) return -OFFSET(j);
  const real value = FITTED(i) * (OFFSET(j) / (POLE(i) - ORIGIN(j) - OFFSET(j)));
  return is_left ? sqrt(POLE(i)) * value : value;
}

// A group writes the values `rows` of one unit vector, counted from `first`.
kernel void make_vectors(MATRIX(to), CONST_MATRIX(terms), global const int *rows, long first,
                         long is_left) {
  local real room[GROUP];
#define VALUE(i) vector_value(terms, terms_view, i, first + GROUP_ID, is_left)
  real most = 0, squares = 0;
  for (int i = ITEM; i < ROWS(terms); i += GROUP) most = fmax(most, fabs(VALUE(i)));
  const real unit = 1 / over_group(room, most, false);
  for (int i = ITEM; i < ROWS(terms); i += GROUP) {
    const real value = VALUE(i) * unit;
    squares += value * value;
  }
  const real scale = unit / sqrt(over_group(room, squares, true));
  for (int n = ITEM; n < ROWS(to); n += GROUP) AT(to, n, GROUP_ID) = VALUE(rows[n]) * scale;
}

// Turns pairs of columns, one pair after another. A column of `turns` is a cosine and a sine.
kernel void turn_columns(MATRIX(q), CONST_MATRIX(turns), global const int *pairs) {
  const long i = get_global_id(0);
  for (int n = 0; n < COLUMNS(turns) && i < ROWS(q); ++n) {
    const real c = AT(turns, 0, n), s = AT(turns, 1, n);
    const real x = AT(q, i, pairs[2 * n]), y = AT(q, i, pairs[2 * n + 1]);
    AT(q, i, pairs[2 * n]) = c * x + s * y;
    AT(q, i, pairs[2 * n + 1]) = c * y - s * x;
  }
}
