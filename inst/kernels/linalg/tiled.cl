// The portable product. Each work-item keeps EACH by EACH sums in registers. The group passes slabs
// of STEP columns of each operand through local memory, fetching the next while it uses this one.
#include "product.cl"

#define ITEMS_DOWN AT_MOST(MOST_DOWN, GROUP)
#define ITEMS_ACROSS (GROUP / ITEMS_DOWN)
#define TILE_ROWS (ITEMS_DOWN * EACH)
#define TILE_COLUMNS (ITEMS_ACROSS * EACH)

// Local memory is read 16 bytes at a time, and neighbours read neighbouring chunks.
#ifdef ANYGPU_REAL_IS_FLOAT
typedef float4 chunk;
#define CHUNK 4
#else
typedef double2 chunk;
#define CHUNK 2
#endif
#define PLACE(item, items, e) (((e) / CHUNK * (items) + (item)) * CHUNK + (e) % CHUNK)
#define PITCH(rows) ((rows) / CHUNK + 1)
#define SHARE(rows) ((rows) * STEP / GROUP)

typedef union {
  chunk chunks[EACH / CHUNK];
  real values[EACH];
} Strip;

INLINE void fetch(real *held, Reader *reader, bool along, int rows) {
#pragma unroll
  for (int n = 0; n < SHARE(rows); ++n) {
    const int i = SLAB_ROW(along, rows, n * GROUP), k = SLAB_STEP(along, rows, n * GROUP);
    const bool is_inside = i < reader->rows_left && k < reader->depth_left;
    held[n] = is_inside ? reader->next[OFFSET(*reader, along, i, k)] : 0;
  }
  advance(reader, along, STEP);
}

INLINE void stage(local chunk *slab, const real *held, bool along, int rows) {
  const int pitch = PITCH(rows) * CHUNK;
  local real *own =
      (local real *)slab + SLAB_ROW(along, rows, ITEM) + SLAB_STEP(along, rows, ITEM) * pitch;
#pragma unroll
  for (int n = 0; n < SHARE(rows); ++n) {
    own[SLAB_ROW(along, rows, n * GROUP) + SLAB_STEP(along, rows, n * GROUP) * pitch] = held[n];
  }
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply_tiled(PRODUCT) {
  local chunk a_slabs[2][STEP * PITCH(TILE_ROWS)], b_slabs[2][STEP * PITCH(TILE_COLUMNS)];
  const Tile tile = find_tile(ROWS(c), COLUMNS(c), TILE_ROWS, TILE_COLUMNS);
  if (is_upper && tile.top >= tile.left + TILE_COLUMNS) return;
  const int depth = ENTER_LAYER(tile.layer);
  const int down = ITEM % ITEMS_DOWN, across = ITEM / ITEMS_DOWN;
  Reader a_reader = START_READER(a, A_ALONG, TILE_ROWS, tile.top, ITEM);
  Reader b_reader = START_READER(b, B_ALONG, TILE_COLUMNS, tile.left, ITEM);
  real a_held[SHARE(TILE_ROWS)], b_held[SHARE(TILE_COLUMNS)], sums[EACH][EACH];
  fetch(a_held, &a_reader, A_ALONG, TILE_ROWS);
  fetch(b_held, &b_reader, B_ALONG, TILE_COLUMNS);
#define ROW(n) (tile.top + PLACE(down, ITEMS_DOWN, (n) % EACH))
#define COLUMN(n) (tile.left + PLACE(across, ITEMS_ACROSS, (n) / EACH))
#pragma unroll
  for (int n = 0; n < EACH * EACH; ++n) sums[n / EACH][n % EACH] = OLD_SUM(ROW(n), COLUMN(n));

  for (int left = depth, turn = 0; left > 0; left -= STEP, turn ^= 1) {
    stage(a_slabs[turn], a_held, A_ALONG, TILE_ROWS);
    stage(b_slabs[turn], b_held, B_ALONG, TILE_COLUMNS);
    WAIT();
    fetch(a_held, &a_reader, A_ALONG, TILE_ROWS);
    fetch(b_held, &b_reader, B_ALONG, TILE_COLUMNS);
#pragma unroll
    for (int k = 0; k < STEP; ++k) {
      Strip x, y;
#pragma unroll
      for (int n = 0; n < EACH / CHUNK; ++n) {
        x.chunks[n] = a_slabs[turn][k * PITCH(TILE_ROWS) + n * ITEMS_DOWN + down];
        y.chunks[n] = b_slabs[turn][k * PITCH(TILE_COLUMNS) + n * ITEMS_ACROSS + across];
      }
#pragma unroll
      for (int n = 0; n < EACH * EACH; ++n) {
        sums[n / EACH][n % EACH] += x.values[n % EACH] * y.values[n / EACH];
      }
    }
  }
#pragma unroll
  for (int n = 0; n < EACH * EACH; ++n) PUT_SUM(ROW(n), COLUMN(n), sums[n / EACH][n % EACH]);
}
