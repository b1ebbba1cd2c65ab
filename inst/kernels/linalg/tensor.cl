// The product on the FP64 tensor cores of NVIDIA's cards, by inline PTX for compute capability PTX.
// With a PTX of 0, plain code stands in for it, so that any driver can check the rest.
//
// STAGES slabs of each operand are on their way to local memory at once, in the order that they
// have in global memory. A warp multiplies blocks of 16 rows by 8 of the depth, of which lane
// 4 g + t holds two rows at two depths. Any choice of those gives the same sums, so they are made
// neighbours where that lets one read of 16 bytes fill the registers that the instruction wants.
// Slabs are padded so that no read has a bank conflict.
#include "product.cl"

#define WARPS_DOWN (TILE_ROWS / WARP_ROWS)
#define BLOCKS_DOWN (WARP_ROWS / 16)
#define BLOCKS_ACROSS (WARP_COLUMNS / 16)
#define PAIRS_ROWS (!A_ALONG)
#define PAIRS_DEPTHS (!A_ALONG && B_ALONG)
#define A_ROW(g, h) (PAIRS_ROWS ? 2 * (g) + (h) : (g) + 8 * (h))
#define B_ROW(g, h) ((g) + 8 * (h))
#define DEPTH(t, q) (PAIRS_DEPTHS ? 2 * (t) + (q) : (t) + 4 * (q))
#define PITCH(along, rows) \
  (PAIRS_DEPTHS ? (along) ? STEP + 8 : (rows) + 2 : ((along) ? STEP : (rows)) + 4)
#define CELL(along, rows, i, k) \
  ((along) ? (i) * PITCH(along, rows) + (k) : (i) + (k) * PITCH(along, rows))
#define A_CELL(i, k) CELL(A_ALONG, TILE_ROWS, i, k)
#define B_CELL(i, k) CELL(B_ALONG, TILE_COLUMNS, i, k)
#define A_SLAB (A_ALONG ? A_CELL(TILE_ROWS, 0) : A_CELL(0, STEP))
#define STAGE (A_SLAB + (B_ALONG ? B_CELL(TILE_COLUMNS, 0) : B_CELL(0, STEP)))
#define G (ITEM % 32 / 4)
#define T (ITEM % 4)

// A lane's sums for one pair of blocks: by the row of `b` that it holds, of `a`, and by column.
typedef double Sums[2][2][2];

#if PTX
// Copies `count` of WIDTH numbers, and puts zeros for the rest. On an H100, small tiles are half
// as fast again if this goes through the first cache.
INLINE void start_copy(local double *to, global const double *from, int count) {
  asm volatile("cp.async.ca.shared.global.L2::256B [%0], [%1], %2, %3;" ::"r"((uint)(size_t)to),
               "l"(from), "n"(8 * WIDTH), "r"(8 * count));
}
#define END_STAGE() asm volatile("cp.async.commit_group;")
#define AWAIT_STAGE() asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory")

// In the instruction's order: for `a`, two rows at each depth; for `b`, two depths of each row.
typedef struct {
  double2 pairs[2];
} Block;

#define READ_PAIR(first, second, is_pair) \
  (is_pair ? *(local const double2 *)&corner[first] : (double2)(corner[first], corner[second]))
#define A_PAIR(q) \
  READ_PAIR(A_CELL(A_ROW(G, 0), DEPTH(T, q)), A_CELL(A_ROW(G, 1), DEPTH(T, q)), PAIRS_ROWS)
#define B_PAIR(h) \
  READ_PAIR(B_CELL(B_ROW(G, h), DEPTH(T, 0)), B_CELL(B_ROW(G, h), DEPTH(T, 1)), PAIRS_DEPTHS)

INLINE Block read_a(local const double *corner) { return (Block){{A_PAIR(0), A_PAIR(1)}}; }
INLINE Block read_b(local const double *corner) { return (Block){{B_PAIR(0), B_PAIR(1)}}; }

INLINE void multiply_blocks(Sums sums, Block x, Block y) {
#pragma unroll
  for (int h = 0; h < 2; ++h) {
#if PTX >= 90
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+d"(sums[h][0][0]), "+d"(sums[h][0][1]), "+d"(sums[h][1][0]), "+d"(sums[h][1][1])
        : "d"(x.pairs[0].x), "d"(x.pairs[0].y), "d"(x.pairs[1].x), "d"(x.pairs[1].y),
          "d"(y.pairs[h].x), "d"(y.pairs[h].y));
#else
#pragma unroll
    for (int n = 0; n < 4; ++n) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(sums[h][n % 2][0]), "+d"(sums[h][n % 2][1])
          : "d"(n % 2 == 0 ? x.pairs[n / 2].x : x.pairs[n / 2].y),
            "d"(n < 2 ? y.pairs[h].x : y.pairs[h].y));
    }
#endif
  }
}
#else
INLINE void start_copy(local double *to, global const double *from, int count) {
  for (int n = 0; n < WIDTH; ++n) to[n] = n < count ? from[n] : 0;
}
#define END_STAGE()
#define AWAIT_STAGE()

typedef local const double *Block;
#define read_a(corner) (corner)
#define read_b(corner) (corner)

INLINE void multiply_blocks(Sums sums, Block x, Block y) {
  for (int n = 0; n < 64; ++n) {
    const int h = n / 32, row = n / 16 % 2, column = n / 8 % 2, k = n % 8;
    sums[h][row][column] += x[A_CELL(A_ROW(G, row), k)] * y[B_CELL(B_ROW(2 * T + column, h), k)];
  }
}
#endif

INLINE void start_slab(local double *slab, Reader *reader, bool along, int rows) {
  local double *own = slab + CELL(along, rows, SLAB_ROW(along, rows, ITEM * WIDTH),
                                  SLAB_STEP(along, rows, ITEM * WIDTH));
#pragma unroll
  for (int at = 0; at < rows * STEP; at += GROUP * WIDTH) {
    const int i = SLAB_ROW(along, rows, at), k = SLAB_STEP(along, rows, at);
    const int rows_left = reader->rows_left - i, depth_left = reader->depth_left - k;
    const bool is_inside = rows_left > 0 && depth_left > 0;
    const int count = is_inside ? min(along ? depth_left : rows_left, WIDTH) : 0;
    start_copy(own + CELL(along, rows, i, k), reader->next + OFFSET(*reader, along, i, k), count);
  }
  advance(reader, along, STEP);
}

#define START_STAGE(stage)                                                          \
  start_slab(slabs + (stage) * STAGE, &a_reader, A_ALONG, TILE_ROWS);               \
  start_slab(slabs + (stage) * STAGE + A_SLAB, &b_reader, B_ALONG, TILE_COLUMNS);   \
  END_STAGE()

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void multiply_tensor(PRODUCT) {
  local double2 room[STAGES * STAGE / 2];
  local double *const slabs = (local double *)room;
  const Tile tile = find_tile(ROWS(c), COLUMNS(c), TILE_ROWS, TILE_COLUMNS);
  if (is_upper && tile.top >= tile.left + TILE_COLUMNS) return;
  const int depth = ENTER_LAYER(tile.layer);
  const int top = ITEM / 32 % WARPS_DOWN * WARP_ROWS, left = ITEM / 32 / WARPS_DOWN * WARP_COLUMNS;
  Reader a_reader = START_READER(a, A_ALONG, TILE_ROWS, tile.top, ITEM * WIDTH);
  Reader b_reader = START_READER(b, B_ALONG, TILE_COLUMNS, tile.left, ITEM * WIDTH);
#pragma unroll
  for (int stage = 0; stage < STAGES - 1; ++stage) {
    START_STAGE(stage);
  }

  Sums sums[BLOCKS_DOWN * BLOCKS_ACROSS];
#define SUM(n) sums[(n) / 8][(n) / 4 % 2][(n) / 2 % 2][(n) % 2]
#define ROW(n) (tile.top + top + (n) / 8 % BLOCKS_DOWN * 16 + A_ROW(G, (n) / 2 % 2))
#define COLUMN(n) \
  (tile.left + left + (n) / 8 / BLOCKS_DOWN * 16 + B_ROW(2 * T + (n) % 2, (n) / 4 % 2))
#pragma unroll
  for (int n = 0; n < BLOCKS_DOWN * BLOCKS_ACROSS * 8; ++n) SUM(n) = OLD_SUM(ROW(n), COLUMN(n));

  for (int done = 0, stage = 0; done < depth; done += STEP) {
    local const double *a_slab = slabs + stage * STAGE, *b_slab = a_slab + A_SLAB;
    const int spent = stage == 0 ? STAGES - 1 : stage - 1;
    AWAIT_STAGE();
    WAIT();
#pragma unroll
    for (int k = 0; k < STEP; k += 8) {
      Block x[BLOCKS_DOWN], y[BLOCKS_ACROSS];
#pragma unroll
      for (int n = 0; n < BLOCKS_DOWN; ++n) x[n] = read_a(a_slab + A_CELL(top + 16 * n, k));
#pragma unroll
      for (int n = 0; n < BLOCKS_ACROSS; ++n) y[n] = read_b(b_slab + B_CELL(left + 16 * n, k));
#pragma unroll
      for (int n = 0; n < BLOCKS_DOWN * BLOCKS_ACROSS; ++n) {
        multiply_blocks(sums[n], x[n % BLOCKS_DOWN], y[n / BLOCKS_DOWN]);
      }
      // Here the copies start while the tensor cores are busy.
      if (k == 0) {
        START_STAGE(spent);
      }
    }
    stage = stage + 1 == STAGES ? 0 : stage + 1;
  }
#pragma unroll
  for (int n = 0; n < BLOCKS_DOWN * BLOCKS_ACROSS * 8; ++n) PUT_SUM(ROW(n), COLUMN(n), SUM(n));
}
