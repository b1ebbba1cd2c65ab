// What the kernels of a product share. Each computes c = a b', so `a` and `b` both have the inner
// dimension, the depth, across. A group computes one tile of one layer. The layers are a batch of
// products, or the parts of one deep product, of which the last may be shallower.
#include "matrix.cl"

// The result is added to `c` if `adds`, with the sign `sign`. With `is_upper`, tiles that lie
// wholly under the diagonal are left alone.
#define PRODUCT \
  MATRIX(c), CONST_MATRIX(a), CONST_MATRIX(b), long whole_depth, long adds, real sign, long is_upper

// Moves the views to this layer, and gives its depth.
#define ENTER_LAYER(layer)                                             \
  (TAKE_LAYER(c, layer), TAKE_LAYER(a, layer), TAKE_LAYER(b, layer), \
   (int)min(COLUMNS(a), whole_depth - (layer) * COLUMNS(a)))

// Starting a sum from the old value lets it load while the first operands do.
#define HAS_CELL(i, j) ((i) < ROWS(c) && (j) < COLUMNS(c))
#define OLD_SUM(i, j) (adds && HAS_CELL(i, j) ? sign * AT(c, i, j) : 0)
#define PUT_SUM(i, j, sum) \
  if (HAS_CELL(i, j)) AT(c, i, j) = sign < 0 ? 0 - (sum) : (sum)

typedef struct {
  int top, left;
  long layer;
} Tile;

// Tiles go across bands, so that those under way together share their operands in the cache.
INLINE Tile find_tile(uint rows, uint columns, uint tile_rows, uint tile_columns) {
  const uint band = 8;
  const uint down = (rows + tile_rows - 1) / tile_rows;
  const uint across = (columns + tile_columns - 1) / tile_columns;
  const uint tile = GROUP_ID % (down * across);
  const uint band_top = tile / (band * across) * band, in_band = tile % (band * across);
  const uint height = min(band, down - band_top);
  const Tile found = {(band_top + in_band % height) * tile_rows, in_band / height * tile_columns,
                      GROUP_ID / (down * across)};
  return found;
}

// Where value `at` of a slab of `rows` by STEP lies, if they are counted in the order of memory.
// All sizes are powers of two, so the place of a sum is the sum of the places.
#define SLAB_ROW(along, rows, at) ((along) ? (at) / STEP : (at) % (rows))
#define SLAB_STEP(along, rows, at) ((along) ? (at) % STEP : (at) / (rows))

// One work-item's way through an operand, which has a stride of one `along` the depth or else down.
typedef struct {
  global const real *next;
  long stride;
  int rows_left, depth_left;
} Reader;

#define OFFSET(reader, along, i, k) \
  ((along) ? (i) * (reader).stride + (k) : (i) + (k) * (reader).stride)
#define START_READER(m, along, rows, top, at)                                       \
  {&AT(m, top + SLAB_ROW(along, rows, at), SLAB_STEP(along, rows, at)),             \
   (along) ? DOWN(m) : ACROSS(m), ROWS(m) - top - SLAB_ROW(along, rows, at),        \
   depth - SLAB_STEP(along, rows, at)}

INLINE void advance(Reader *reader, bool along, int step) {
  reader->next += OFFSET(*reader, along, 0, step);
  reader->depth_left -= step;
}
