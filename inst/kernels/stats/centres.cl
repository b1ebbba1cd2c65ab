// The sums of each cluster's rows, for a few clusters of many rows, where rowsum()'s sort would cost
// more than the sums. A group takes one column, in one part of the rows, for up to SLOTS clusters.
// Each work-item has totals of its own in local memory, so the order of adding is fixed.
#include "../linalg/matrix.cl"

#define AT_ONCE 16

// `clusters` count from 1. `sums` has a layer for each part, and a last column for the counts.
kernel void sum_clusters(MATRIX(sums), CONST_MATRIX(x), global const int *clusters, long parts) {
  local real totals[SLOTS][GROUP];
  const uint j = GROUP_ID % COLUMNS(sums), rest = GROUP_ID / COLUMNS(sums);
  const int part = rest % parts, first = rest / parts * SLOTS;
  const int slots = min(SLOTS, (int)ROWS(sums) - first);
  for (int slot = 0; slot < slots; ++slot) totals[slot][ITEM] = 0;
  for (long top = (long)part * GROUP * AT_ONCE; top < ROWS(x); top += parts * GROUP * AT_ONCE) {
    real values[AT_ONCE];
    uint places[AT_ONCE];
#pragma unroll
    for (int n = 0; n < AT_ONCE; ++n) {
      const long i = top + n * GROUP + ITEM;
      places[n] = i < ROWS(x) ? (uint)clusters[i] - 1 - first : UINT_MAX;
      values[n] = i < ROWS(x) && j < COLUMNS(x) ? AT(x, i, j) : 1;
    }
#pragma unroll
    for (int n = 0; n < AT_ONCE; ++n) {
      if (places[n] < slots) totals[places[n]][ITEM] += values[n];
    }
  }
  WAIT();
  TAKE_LAYER(sums, part);
  for (int slot = ITEM; slot < slots; slot += GROUP) {
    real sum = 0;
    for (int item = 0; item < GROUP; ++item) sum += totals[slot][(item + ITEM) % GROUP];
    AT(sums, first + slot, j) = sum;
  }
}
