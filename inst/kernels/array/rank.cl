// Ranks, from the sorted values and their first places. A work-item finds the ends of the ties
// around a sorted value, and writes the rank to the place that the value came from.
//
// RANK is the result's type, and MISSING_RANK is its NA.
#include <anygpu.cl>

#include "keys.cl"

// As in sort.h.
enum { AVERAGE, FIRST, LAST, HIGHEST, LOWEST };

// How many values next to `i` are tied with it, out of the `most` that lie in `direction`. Steps
// double and then halve, so a value with no ties costs one look.
static inline uint count_ties(global const Bits *sorted, uint i, int direction, uint most) {
  const Bits level = level_of(sorted[i], 0);
#define IS_TIED(far) ((far) <= most && level_of(sorted[i + direction * (far)], 0) == level)
  uint ties = 0, step = 1;
  for (; IS_TIED(ties + step); step *= 2) ties += step;
  for (step /= 2; step > 0; step /= 2) ties += IS_TIED(ties + step) ? step : 0;
  return ties;
}

// Missing values are tied with nothing.
kernel void rank_sorted(global RANK *ranks, global const Bits *sorted, global const uint *places,
                        uint count, uint chunk, uint ties, uint keeps_missing) {
  const uint first = chunk_start(chunk), length = chunk_length(count, chunk);
  for (uint at = get_local_id(0); at < length; at += GROUP) {
    const uint i = first + at, own = i + 1;
    RANK rank = keeps_missing ? MISSING_RANK : own;
    if (!is_missing(sorted[i])) {
      const uint lowest = own - count_ties(sorted, i, -1, i);
      const uint highest = own + count_ties(sorted, i, 1, count - own);
      rank = ties == AVERAGE   ? (RANK)(lowest + highest) / 2
             : ties == FIRST   ? own
             : ties == LAST    ? lowest + highest - own
             : ties == HIGHEST ? highest
                               : lowest;
    }
    ranks[places[i] - 1] = rank;
  }
}
