// Gaussian elimination of one panel, with partial pivoting. Rows stay where they are until the
// panel is done, so a pivot's row never changes again, and every group may read it.
#include "matrix.cl"
#include "pivot.cl"

// Step j takes the best of the groups' offers as its pivot, clears column j, and makes each group's
// offer for the next column. Step -1 only makes offers. Several steps in one launch need one group.
kernel void eliminate(MATRIX(a), global int *pivots, global real *sizes, global int *offers,
                      long groups, long first_step, long end_step) {
  local real size_room[GROUP], pivot_row[PANEL];
  local int row_room[GROUP], used[PANEL];
  const int rows = ROWS(a), width = COLUMNS(a);
  for (int j = first_step; j < end_step; ++j) {
    const int old = (j & 1) * groups, fresh = groups - old + GROUP_ID;
    Offer best = NO_OFFER;
    for (int g = ITEM; g < groups && j >= 0; g += GROUP) {
      best = better(best, (Offer){sizes[old + g], offers[old + g]});
    }
    if (ITEM < PANEL) used[ITEM] = ITEM < j ? pivots[ITEM] : -1;
    const int pivot = best_of_team(size_room, row_room, best, GROUP).row;
    if (ITEM < width) pivot_row[ITEM] = j >= 0 ? AT(a, pivot, ITEM) : 0;
    if (j >= 0 && get_global_id(0) == 0) pivots[j] = pivot;
    WAIT();

    best = NO_OFFER;
    for (int i = get_global_id(0); i < rows; i += groups * GROUP) {
      bool is_used = j >= 0 && i == pivot;
      real row[PANEL];
#pragma unroll
      for (int k = 0; k < PANEL; ++k) {
        is_used |= i == used[k];
        row[k] = k > j && k < width ? AT(a, i, k) : 0;
      }
      if (is_used) continue;
      real share = j >= 0 ? AT(a, i, j) : 0, next = 0;
      if (j >= 0 && pivot_row[j] != 0) AT(a, i, j) = share /= pivot_row[j];
#pragma unroll
      for (int k = 0; k < PANEL; ++k) {
        if (k <= j || k >= width) continue;
        const real value = row[k] - share * pivot_row[k];
        AT(a, i, k) = value;
        if (k == j + 1) next = value;
      }
      best = better(best, offer_of(next, i));
    }
    best = best_of_team(size_room, row_room, best, GROUP);
    if (ITEM == 0) sizes[fresh] = best.size, offers[fresh] = best.row;
    WAIT_FOR_ARRAYS();
  }
}

// Brings the `count` pivot rows to the top, in order. Those that they displace fill their places.
kernel void raise_pivots(MATRIX(a), global const int *pivots, long count) {
  local int step_of[PANEL];
  const int step = ITEM % PANEL;
  const long column = (long)GROUP_ID * LANES + ITEM / PANEL;
  const bool has_work = step < count && column < COLUMNS(a);
  const int pivot = step < count ? pivots[step] : 0;
  if (ITEM < PANEL) step_of[step] = -1;
  WAIT();
  if (ITEM < count && pivot < count) step_of[pivot] = step;
  WAIT();
  const bool leaves_gap = has_work && pivot >= count;
  int displaced = step;
  while (leaves_gap && step_of[displaced] >= 0) displaced = step_of[displaced];
  const real rising = has_work ? AT(a, pivot, column) : 0;
  const real sinking = leaves_gap ? AT(a, displaced, column) : 0;
  WAIT_FOR_ARRAYS();
  if (has_work) AT(a, step, column) = rising;
  if (leaves_gap) AT(a, pivot, column) = sinking;
}
