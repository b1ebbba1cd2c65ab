// Agglomerative clustering on a `dist` object. Each cluster remembers its nearest among those after
// it (Murtagh, 1985), and ties go to the first, as in R. A merge is two launches, and the host
// never waits. A cluster that is gone has a neighbour of GONE, and infinite distances.
#include "../linalg/matrix.cl"
#include "../linalg/pivot.cl"
#include "triangle.cl"

#pragma OPENCL FP_CONTRACT OFF

// Loads that a work-item has under way together.
#define AT_ONCE 16
#define GONE (-1)
#define STALE (-2)
#define D(i, j) d[COLUMN_START(min(i, j), n) + max(i, j)]
#define GAP(i) AT(clusters, i, 0)
#define SIZE(i) AT(clusters, i, 1)

// The values of Linkage in src/stats/linkage.h.
enum { WARD, SINGLE, COMPLETE, AVERAGE, MCQUITTY, MEDIAN, CENTROID };

// Lance and Williams: from a third cluster, which is `a` and `b` from two that are `gap` apart.
INLINE real distance_to_union(int linkage, real a, real b, real gap, real na, real nb, real n) {
  switch (linkage) {
    case WARD: return ((na + n) * a + (nb + n) * b - n * gap) / (na + nb + n);
    case SINGLE: return fmin(a, b);
    case COMPLETE: return fmax(a, b);
    case AVERAGE: return (na * a + nb * b) / (na + nb);
    case MCQUITTY: return (a + b) / 2;
    case MEDIAN: return (a + b - gap / 2) / 2;
    default: return (na * a + nb * b - na * nb * gap / (na + nb)) / (na + nb);
  }
}

// pivot.cl seeks the largest, so a distance stands as its negative.
#define NONE ((Offer){-INFINITY, INT_MAX})
#define NEAREST(own) best_of_team(size_room, row_room, own, GROUP)

// Merges the nearest two of those that the strips offer. A work-item takes one other cluster.
// `offers` has a strip's cluster and its neighbour.
kernel void merge_nearest_pair(global real *d, MATRIX(clusters), global int *neighbours,
                               CONST_MATRIX(gaps), global const int *offers, global int *pairs,
                               MATRIX(heights), long step, long linkage) {
  local real size_room[GROUP];
  local int row_room[GROUP];
  const int n = ROWS(clusters), k = get_global_id(0);
  Offer best = NONE;
  for (int strip = ITEM; strip < ROWS(gaps); strip += GROUP) {
    best = better(best, (Offer){-AT(gaps, strip, 0), strip});
  }
  best = NEAREST(best);
  // Only an overflow leaves none.
  const bool has_pair = best.size > -INFINITY;
  const int i = has_pair ? offers[2 * best.row] : 0, j = has_pair ? offers[2 * best.row + 1] : 0;
  if (k == 0) pairs[2 * step] = i, pairs[2 * step + 1] = j, AT(heights, step, 0) = -best.size;
  if (k >= n || !has_pair || neighbours[k] == GONE) return;
  if (k == i || k == j) {
    neighbours[k] = k == i ? STALE : GONE;
    if (k == i) D(i, j) = INFINITY;
    return;
  }
  const real distance =
      distance_to_union(linkage, D(k, i), D(k, j), -best.size, SIZE(i), SIZE(j), SIZE(k));
  D(k, i) = distance;
  if (k < j) D(k, j) = INFINITY;
  if (k < i && distance < GAP(k)) {
    GAP(k) = distance;
    neighbours[k] = i;
  } else if (neighbours[k] == i || neighbours[k] == j) {
    neighbours[k] = STALE;
  }
}

// A group finds new neighbours for the stale in its strip of clusters, and offers its nearest pair.
kernel void renew_neighbours(global const real *d, MATRIX(clusters), global int *neighbours,
                             MATRIX(gaps), global int *offers, global const int *pairs, long step) {
  local real size_room[GROUP];
  local int row_room[GROUP], stale[STRIP], stale_count;
  const int n = ROWS(clusters), first = GROUP_ID * STRIP, own = first + ITEM;
  const bool has_own = ITEM < STRIP && own < n;
  if (get_global_id(0) == 0 && step >= 0) SIZE(pairs[2 * step]) += SIZE(pairs[2 * step + 1]);
  if (ITEM == 0) stale_count = 0;
  int neighbour = has_own ? neighbours[own] : GONE;
  real gap = has_own ? GAP(own) : 0;
  WAIT();
  if (neighbour == STALE) stale[atomic_inc(&stale_count)] = own;
  WAIT();
  for (int turn = 0; turn < stale_count; ++turn) {
    const int i = stale[turn];
    global const real *column = d + COLUMN_START(i, n);
    Offer best = NONE;
    for (int top = i + 1 + ITEM; top < n; top += AT_ONCE * GROUP) {
      real values[AT_ONCE];
#pragma unroll
      for (int m = 0; m < AT_ONCE; ++m) values[m] = column[min(top + m * GROUP, n - 1)];
#pragma unroll
      for (int m = 0; m < AT_ONCE; ++m) {
        if (-values[m] > best.size) best = (Offer){-values[m], min(top + m * GROUP, n - 1)};
      }
    }
    best = NEAREST(best);
    if (has_own && own == i) neighbours[i] = neighbour = best.row, GAP(i) = gap = -best.size;
  }
  const Offer best = NEAREST(neighbour == GONE ? NONE : ((Offer){-gap, own}));
  if (ITEM == 0) AT(gaps, GROUP_ID, 0) = -best.size;
  if (has_own && own == best.row) offers[2 * GROUP_ID] = own, offers[2 * GROUP_ID + 1] = neighbour;
}
