// Copies and fills. A group takes a patch `height` rows high, so that it touches whole cache lines
// even where one of two matrices is transposed.
#include "matrix.cl"

// The values of Part in src/linalg/moves.h.
enum { ALL, UPPER, UNDER_DIAGONAL };

// A work-item takes this many columns.
#define EACH 4

INLINE long2 first_cell(long rows, int height) {
  const uint patches = (rows + height - 1) / height;
  return (long2)((long)(GROUP_ID % patches) * height + ITEM % height,
                 ((long)(GROUP_ID / patches) * (GROUP / height) + ITEM / height) * EACH);
}

#define IS_IN(m, part, i, j) \
  (i < ROWS(m) && j < COLUMNS(m) && (part == ALL || (part == UPPER) == (i <= j)))

kernel void fill_cells(long height, MATRIX(to), long part, real diagonal) {
  const long2 cell = first_cell(ROWS(to), height);
  for (long j = cell.y; j < cell.y + EACH; ++j) {
    if (IS_IN(to, part, cell.x, j)) AT(to, cell.x, j) = cell.x == j ? diagonal : 0;
  }
}

#define MOVE(value)                                                   \
  const long2 cell = first_cell(ROWS(to), height);                    \
  const long i = cell.x;                                              \
  real values[EACH];                                                  \
  _Pragma("unroll") for (int k = 0; k < EACH; ++k) {                  \
    const long j = cell.y + k;                                        \
    values[k] = IS_IN(to, part, i, j) ? (value) : 0;                  \
  }                                                                   \
  _Pragma("unroll") for (int k = 0; k < EACH; ++k) {                  \
    if (IS_IN(to, part, i, cell.y + k)) AT(to, i, cell.y + k) = values[k]; \
  }

kernel void copy_cells(long height, MATRIX(to), long part, CONST_MATRIX(from), long exponent) {
  MOVE(exponent == 0 ? AT(from, i, j) : ldexp(AT(from, i, j), (int)exponent))
}

kernel void gather_cells(long height, MATRIX(to), CONST_MATRIX(from), global const int *columns) {
  const int part = ALL;
  MOVE(AT(from, i, columns[j]))
}

kernel void scale_cells(long height, MATRIX(to), long part, CONST_MATRIX(exponents)) {
  MOVE(ldexp(AT(to, i, j), (int)AT(exponents, 0, j)))
}
