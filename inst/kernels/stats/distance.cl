// All the distances between two sets of rows, or the nearest few for each.
#include "metric.cl"
#include "triangle.cl"

// With `is_packed`, the sets are one, and `out` is a `dist` object.
kernel void measure_all(global real *out, CONST_MATRIX(x), CONST_MATRIX(y), real power,
                        long is_packed, long first_group) {
  DECLARE_SLAB;
  const long blocks = (ROWS(y) + BLOCK - 1) / BLOCK, group = first_group + GROUP_ID;
  const long top = group / blocks * GROUP, first = group % blocks * BLOCK;
  if (is_packed && top + GROUP <= first) return;
  const long i = top + ITEM, n = ROWS(x);
  real found[BLOCK];
  measure_block(found, slab, x, x_view, i, y, y_view, first, power);
#pragma unroll
  for (int b = 0; b < BLOCK; ++b) {
    const long j = first + b;
    if (i < n && j < (is_packed ? i : ROWS(y))) {
      out[i + (is_packed ? COLUMN_START(j, n) : j * n)] = found[b];
    }
  }
}

// A row's list of its nearest, in order. Of equals the earlier stays ahead, and NaN never enters.
typedef struct {
  global real *distances;
  global int *rows;
  long step;
  int length, filled;
  real last;
} List;

// Its list in one layer, which starts empty.
INLINE List start_list(MATRIX(distances), global int *rows, long i, long layer) {
  const long first = FIRST(distances) + i + layer * BEHIND(distances);
  return (List){distances + first, rows + first, ACROSS(distances), COLUMNS(distances), 0, 0};
}

INLINE void offer(List *list, real distance, int row) {
  if (!(list->filled < list->length ? distance <= INFINITY : distance < list->last)) return;
  list->filled = min(list->filled + 1, list->length);
  long at = (list->filled - 1) * list->step;
  for (; at > 0 && list->distances[at - list->step] > distance; at -= list->step) {
    list->distances[at] = list->distances[at - list->step];
    list->rows[at] = list->rows[at - list->step];
  }
  list->distances[at] = distance;
  list->rows[at] = row;
  list->last = list->distances[(list->filled - 1) * list->step];
}

INLINE void end_list(List list) {
  for (long at = list.filled * list.step; at < list.length * list.step; at += list.step) {
    list.distances[at] = NA_REAL;
    list.rows[at] = NA_INTEGER;
  }
}

// Each layer has `reach` rows of `y`, of which a launch takes `span`, from `start` on. Rows are
// counted from 1. Row i of `x` passes over row `own + i`.
kernel void find_nearest(MATRIX(distances), global int *rows, CONST_MATRIX(x), CONST_MATRIX(y),
                         real power, long reach, long start, long span, long own) {
  DECLARE_SLAB;
  const uint strips = (ROWS(x) + GROUP - 1) / GROUP;
  const long i = (long)(GROUP_ID % strips) * GROUP + ITEM, layer = GROUP_ID / strips;
  const long end = min(layer * reach + min(start + span, reach), ROWS(y));
  const bool has_row = i < ROWS(x);
  List list = start_list(distances, distances_view, rows, i, layer);
  while (start > 0 && has_row && list.filled < list.length &&
         list.rows[list.filled * list.step] != NA_INTEGER) {
    list.last = list.distances[list.filled++ * list.step];
  }
  for (long first = layer * reach + start; first < end; first += BLOCK) {
    real found[BLOCK];
    measure_block(found, slab, x, x_view, i, y, y_view, first, power);
    const int count = has_row ? min(end - first, (long)BLOCK) : 0;
    const int passed = clamp(own + i - first, -1L, (long)BLOCK);
    // A list of one needs only the block's best, and an offer that succeeds is slow.
    real least = NAN;
    int nearest = 0;
#pragma unroll
    for (int b = 0; b < BLOCK; ++b) {
      if (b >= count || b == passed) continue;
      if (list.length > 1) {
        offer(&list, found[b], first + b + 1);
      } else if (found[b] < least || isnan(least)) {
        least = found[b];
        nearest = b;
      }
    }
    offer(&list, least, first + nearest + 1);
  }
  if (has_row) end_list(list);
}

// The layers' lists stand side by side in `found`.
kernel void merge_nearest(MATRIX(distances), global int *rows, CONST_MATRIX(found),
                          global const int *found_rows) {
  const long i = get_global_id(0);
  if (i >= ROWS(found)) return;
  List list = start_list(distances, distances_view, rows, i, 0);
  for (long j = 0; j < COLUMNS(found); ++j) {
    offer(&list, AT(found, i, j), found_rows[i + j * ACROSS(found)]);
  }
  end_list(list);
}
