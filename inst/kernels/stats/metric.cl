// The distances of R's dist() between the rows of two matrices. Terms are added in R's order and
// with its roundings, since clustering breaks ties on the last bit. A work-item takes one row of `x`
// with BLOCK rows of `y`, which its group passes through local memory.
#include "../linalg/matrix.cl"

#pragma OPENCL FP_CONTRACT OFF

// The values of Metric in src/stats/distance.h.
#define EUCLIDEAN 0
#define MAXIMUM 1
#define MANHATTAN 2
#define CANBERRA 3
#define BINARY 4
#define MINKOWSKI 5
#define SQUARED 6

#define SLAB 64

// Terms are counted only if some may be left out.
typedef struct {
  real sum;
  int terms;
  int seen;  // for BINARY, those in which both are 0 too
} Tally;

INLINE void add_term(Tally *tally, real x, real y, real power) {
  const real gap = fabs(x - y);
#if METRIC == BINARY
  const bool is_known = !isnan(x) && !isnan(y);
  tally->sum += is_known && (x != 0) != (y != 0) ? 1 : 0;
  tally->terms += is_known && (x != 0 || y != 0);
  tally->seen += is_known;
#else
#if METRIC == CANBERRA
  const real size = fabs(x) + fabs(y);
  const real term = size <= REAL_MIN ? NAN : isinf(gap) && gap == size ? 1 : gap / size;
#elif METRIC == MINKOWSKI
  const real term = power == 2 ? gap * gap : pow(gap, power);
#else
  const real term = METRIC == EUCLIDEAN || METRIC == SQUARED ? gap * gap : gap;
#endif
  const bool counts = !COUNTS || !isnan(term);
  if (counts) tally->sum = METRIC == MAXIMUM ? fmax(tally->sum, term) : tally->sum + term;
  if (COUNTS) tally->terms += counts;
#endif
}

INLINE real distance_of(Tally tally, int columns, real power) {
  if (METRIC == BINARY) return tally.seen == 0 ? NA_REAL : tally.sum / max(tally.terms, 1);
  if (COUNTS && tally.terms == 0) return NA_REAL;
  const bool is_short = COUNTS && METRIC != MAXIMUM && tally.terms != columns;
  const real sum = is_short ? tally.sum / ((real)tally.terms / columns) : tally.sum;
  return METRIC == EUCLIDEAN ? sqrt(sum) : METRIC == MINKOWSKI ? pow(sum, 1 / power) : sum;
}

// Sets `found` to the distances of row i of `x` from the rows of `y` that start at `first`. Rows
// past the end repeat the last. The whole group must call it.
INLINE void measure_block(real *found, local real *slab, CONST_MATRIX(x), long i, CONST_MATRIX(y),
                          long first, real power) {
  Tally tallies[BLOCK];
#pragma unroll
  for (int j = 0; j < BLOCK; ++j) tallies[j] = (Tally){0, 0, 0};
  global const real *own = &AT(x, min(i, ROWS(x) - 1), 0);
  for (int done = 0; done < COLUMNS(x); done += SLAB) {
    const int depth = min(SLAB, (int)COLUMNS(x) - done);
    WAIT();
    for (int at = ITEM; at < depth * BLOCK; at += GROUP) {
      slab[at] = AT(y, min(first + at % BLOCK, ROWS(y) - 1), done + at / BLOCK);
    }
    WAIT();
#pragma unroll 2
    for (int k = 0; k < depth; ++k, own += ACROSS(x)) {
      const real value = *own;
#pragma unroll
      for (int j = 0; j < BLOCK; ++j) add_term(&tallies[j], value, slab[k * BLOCK + j], power);
    }
  }
#pragma unroll
  for (int j = 0; j < BLOCK; ++j) found[j] = distance_of(tallies[j], COLUMNS(x), power);
}

#define DECLARE_SLAB local real slab[SLAB * BLOCK] __attribute__((aligned(16)))
