// Sums of each column over sets of rows. `places` lists the rows, counted from 1, with each set's
// together. A tree is built over that list with no regard to the sets: a node is the sum of FAN
// nodes below it. A set's sum is then that of the largest nodes that lie wholly within it, taken in
// order. So sets may have any sizes, and a sum is the same on every run.
//
// Each column has `nodes` nodes: level 1, then level 2, and so on. Level 0 is the values. VALUE is
// their type, and IS_FLOATING says what kind that is.
#include <anygpu.cl>

#define JOIN(a, b) a##b
#define FOR(prefix, type) JOIN(prefix, type)
#define FAN (1u << FAN_BITS)

#if IS_FLOATING
// A sum, and what rounding has taken from it.
typedef FOR(VALUE, 2) Sum;

static inline Sum sum_of(VALUE x, uint drops_missing) {
  return (Sum)(drops_missing && isnan(x) ? 0 : x, 0);
}

static inline Sum add(Sum a, Sum b) {
  const VALUE sum = a.x + b.x, from_b = sum - a.x;
  // Arithmetic may turn NA into NaN.
  if (isnan(sum)) return FOR(is_na_, VALUE)(a.x) ? a : FOR(is_na_, VALUE)(b.x) ? b : (Sum)(sum, 0);
  return (Sum)(sum, a.y + b.y + ((a.x - (sum - from_b)) + (b.x - from_b)));
}

static inline VALUE value_of(Sum sum) {
  return isfinite(sum.y) && sum.y != 0 ? sum.x + sum.y : sum.x;
}
#else
// R gives NA if the running sum ever overflows. So this has the sum, the least and greatest that it
// has been, and whether it met NA.
typedef long4 Sum;

static inline Sum sum_of(int x, uint drops_missing) {
  return is_na_int(x) ? (Sum)(0, 0, 0, !drops_missing) : (Sum)(x, x, x, 0);
}

static inline Sum add(Sum a, Sum b) {
  return (Sum)(a.x + b.x, min(a.y, a.x + b.y), max(a.z, a.x + b.z), a.w | b.w);
}

static inline int value_of(Sum sum) {
  return sum.w || sum.y < -INT_MAX || sum.z > INT_MAX ? NA_INTEGER : (int)sum.x;
}
#endif

// Only whole nodes exist, so a level has rows >> (level * FAN_BITS) of them.
static inline uint level_start(uint rows, uint level) {
  uint start = 0;
  for (uint below = 1; below < level; ++below) start += rows >> (below * FAN_BITS);
  return start;
}

// Adds `count` nodes of one column and level to `sum`.
static inline Sum add_nodes(Sum sum, global const Sum *tree, global const VALUE *values,
                            global const uint *places, uint rows, uint drops_missing, uint level,
                            uint first, uint count) {
  if (level == 0) {
    for (uint i = first; i < first + count; ++i) {
      sum = add(sum, sum_of(values[places[i] - 1], drops_missing));
    }
  } else {
    tree += level_start(rows, level);
    for (uint i = first; i < first + count; ++i) sum = add(sum, tree[i]);
  }
  return sum;
}

// One work-item for each node of `level` in each column.
kernel void sum_level(global Sum *tree, uint nodes, global const VALUE *values,
                      global const uint *places, uint rows, uint columns, uint drops_missing,
                      uint level) {
  const uint width = rows >> (level * FAN_BITS);
  const size_t column = get_global_id(0) / width;
  const uint node = get_global_id(0) - column * width;
  if (column >= columns) return;
  tree += column * nodes;
  values += column * rows;
  tree[level_start(rows, level) + node] =
      add_nodes((Sum)(0), tree, values, places, rows, drops_missing, level - 1, node * FAN, FAN);
}

// One work-item for each set in each column. `starts` has where in `places` each begins, from 1.
kernel void sum_sets(global VALUE *out, global const uint *starts, uint sets,
                     global const Sum *tree, uint nodes, global const VALUE *values,
                     global const uint *places, uint rows, uint columns, uint drops_missing) {
  const size_t column = get_global_id(0) / sets;
  const uint set = get_global_id(0) - column * sets;
  if (column >= columns) return;
  const uint end = set + 1 < sets ? starts[set + 1] - 1 : rows;
  Sum sum = (Sum)(0);
  for (uint at = starts[set] - 1; at < end;) {
    // The highest level that has a node which starts here and fits.
    uint level = 0, first = at, fitting = end - at;
    for (; first % FAN == 0 && fitting >= FAN; ++level) {
      first /= FAN;
      fitting /= FAN;
    }
    const uint count = min(fitting, FAN - first % FAN);
    sum = add_nodes(sum, tree + column * nodes, values + column * rows, places, rows, drops_missing,
                    level, first, count);
    at += count << (level * FAN_BITS);
  }
  out[get_global_id(0)] = value_of(sum);
}
