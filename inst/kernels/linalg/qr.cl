// Householder QR of one panel. A column that has all but vanished is set aside, as R's qr() does:
// it makes no reflector, but takes those of the others.
#include "reflector.cl"

// A group scales one column by a power of two. Its `facts` are that power's inverse as an exponent,
// and the length under which it is set aside, or NaN if a value is not finite.
kernel void scale_column(MATRIX(to), MATRIX(facts), CONST_MATRIX(from), real tolerance) {
  local real room[GROUP];
  const long j = GROUP_ID;
  real most = 0, squares = 0;
// A group is alone with its column, so it keeps many loads under way.
#define EACH_VALUE(statement)                                                    \
  for (long top = ITEM; top < ROWS(to); top += 16 * GROUP) {                     \
    real values[16];                                                             \
    _Pragma("unroll") for (int n = 0; n < 16; ++n) {                             \
      values[n] = top + n * GROUP < ROWS(to) ? AT(from, top + n * GROUP, j) : 0; \
    }                                                                            \
    _Pragma("unroll") for (int n = 0; n < 16; ++n) statement;                    \
  }
  EACH_VALUE(most = fmax(most, fabs(values[n])))
  most = over_group(room, most, false);
  const int exponent = most > 0 && isfinite(most) ? ilogb(most) : 0;
  EACH_VALUE({
    const real value = ldexp(values[n], -exponent);
    if (top + n * GROUP < ROWS(to)) AT(to, top + n * GROUP, j) = value;
    squares += value * value;
  })
  squares = over_group(room, squares, true);
  if (ITEM > 0) return;
  AT(facts, 0, j) = exponent;
  AT(facts, 1, j) = !isfinite(squares) ? NAN : tolerance * (squares == 0 ? 1 : sqrt(squares));
}

// A work-item takes this many rows of one column at a time.
#define EACH AT_MOST(16, PANEL)
#define CHUNK (LANES * EACH)

INLINE real column_total(local const real *shares, int column) {
  real total = 0;
  for (int lane = 0; lane < LANES; ++lane) total += shares[column * LANES + lane];
  return total;
}

// Step j reflects column j, or sets it aside and gives it a head of -1. For the next step it leaves
// in `state` each group's products of the next column with all the others, under the next head's
// row, and after them that row. Step -1 does only that. Several steps in one launch need one group.
kernel void reflect_panel(MATRIX(a), MATRIX(heads), CONST_MATRIX(facts), global real *state,
                          long may_set_aside, long groups, long first_step, long end_step) {
  local real shares[GROUP], head_row[PANEL], v[CHUNK], next[CHUNK];
  local int is_aside[PANEL];
  const int rows = ROWS(a), width = COLUMNS(a), lane = ITEM % LANES, c = ITEM / LANES;
  for (int j = first_step; j < end_step; ++j) {
    global const real *old = state + (j & 1) * (groups + 1) * PANEL;
    global real *fresh = state + (~j & 1) * (groups + 1) * PANEL;
    real sum = 0;
#pragma unroll 4
    for (int g = lane; g < (j >= 0 ? groups : 0); g += LANES) sum += old[g * PANEL + c];
    shares[ITEM] = sum;
    if (lane == 0) {
      head_row[c] = j >= 0 && c < width ? old[groups * PANEL + c] : 0;
      is_aside[c] = c < j && AT(heads, c, 0) < 0;
    }
    const real least = j >= 0 && may_set_aside ? AT(facts, 1, j) : 0;
    WAIT();

    int top = j;
    for (int k = 0; k < PANEL; ++k) top -= is_aside[k];
    const Reflector h = reflector_of(head_row[max(j, 0)], column_total(shares, max(j, 0)));
    const bool sets_aside = fabs(h.length) < least;
    const bool reflects = !sets_aside && h.head != 0 && top < rows - 1;
    const int next_top = sets_aside ? top : top + 1, after = min(j + 1, width - 1);
#define SHARE_OF(k) (reflects ? head_row[k] + column_total(shares, k) * h.scale / h.head : 0)
    const real share = SHARE_OF(c), next_share = SHARE_OF(after);
    const bool is_open = c < width && (c > j || is_aside[c] || (c == j && sets_aside));
    if (j >= 0 && get_global_id(0) == 0) AT(heads, j, 0) = sets_aside ? -1 : reflects ? h.head : 0;

    sum = 0;
    for (long first = (long)GROUP_ID * CHUNK; first < rows; first += groups * CHUNK) {
      real values[EACH];
#pragma unroll
      for (int n = 0; n < EACH; ++n) {
        const long i = first + n * LANES + lane;
        values[n] = is_open && i < rows ? AT(a, i, c) : 0;
      }
      const long own = first + ITEM;
      const bool has_row = ITEM < CHUNK && own >= top && own < rows;
      const real x = has_row && reflects ? AT(a, own, j) : 0, y = has_row ? AT(a, own, after) : 0;
      const real own_v = !has_row || !reflects ? 0 : own == top ? h.head : x * h.scale;
      if (ITEM < CHUNK) v[ITEM] = own_v, next[ITEM] = own > next_top ? y - next_share * own_v : 0;
      WAIT_FOR_ARRAYS();
      if (has_row && reflects) AT(a, own, j) = own == top ? -h.length : own_v;
#pragma unroll
      for (int n = 0; n < EACH; ++n) {
        const int at = n * LANES + lane;
        const real value = values[n] - share * v[at];
        if (!is_open || first + at >= rows) continue;
        if (reflects) AT(a, first + at, c) = value;
        if (first + at == next_top) fresh[groups * PANEL + c] = value;
        sum += value * next[at];
      }
      WAIT();
    }
    WAIT();
    shares[ITEM] = sum;
    WAIT();
    if (lane == 0) fresh[GROUP_ID * PANEL + c] = column_total(shares, c);
    WAIT_FOR_ARRAYS();
  }
}
