// Reduces each of `lines` lines of a fused expression. Value k of line j, for k below `length`, is
// at place j * line_stride + k * stride; the last line ends at place n if it is short.
//
// A group takes `span` values from each of `across` lines, with `along` work-items to a line.
// Neighbouring work-items read neighbouring places. A line longer than `span` leaves a State
// for each part, at states[line * parts + part], which a further launch reduces as `earlier`.
// The order of merging depends on the sizes alone, so a sum is the same on every run.
#include "states.cl"

#define READS_STATES 1
#define WRITES_VALUES 2
#define WRITES_OUTCOMES 4
#define SECOND 8
#define SKIPS_MISSING 16

kernel void reduce(INPUTS global const State* restrict earlier, global State* restrict states,
                   global value_t* restrict values, ulong n, ulong lines, ulong length,
                   ulong line_stride, ulong stride, ulong span, uint along, uint across,
                   uint mode) {
  local State cells[GROUP];
  const uint id = get_local_id(0);
  const unsigned_x group = get_global_id(0) / GROUP;
  const unsigned_x blocks = ((unsigned_x)lines + across - 1) / across;
  const int is_contiguous = stride == 1;
  const uint lane = is_contiguous ? id % along : id / across;
  const type_x line = group % blocks * across + (is_contiguous ? id / along : id % across);
  const type_x part = group / blocks, base = line * (type_x)line_stride, step = (type_x)stride;
  type_x end =
      line < (type_x)lines && lane < along ? min((type_x)length, (part + 1) * (type_x)span) : 0;
  if (is_contiguous) end = min(end, (type_x)n - base);

  State mine = nothing();
  type_x k = part * (type_x)span + lane;
  if (mode & READS_STATES) {
#pragma unroll 4
    for (; k < end; k += along) mine = merge(mine, earlier[base + k * step]);
  } else {
    for (; k < end; k += ITEMS * along) {
      value_t loaded[ITEMS];
#if ITEMS > 8
      // One work-item on a CPU has a contiguous line. Loads vectorize only in a loop of their own.
      const int count = (int)min((type_x)ITEMS, end - k);
      IN_VECTORS
      for (int u = 0; u < count; ++u) loaded[u] = load(PASS base + k + u).v0;
      for (int u = 0; u < count; ++u) mine = with_value(mine, loaded[u], k + u);
#else
#pragma unroll
      for (int u = 0; u < ITEMS; ++u) {
        loaded[u] = load(PASS base + min(k + u * (type_x)along, end - 1) * step).v0;
      }
#pragma unroll
      for (int u = 0; u < ITEMS; ++u) {
        const type_x at = k + u * (type_x)along;
        if (at < end) mine = with_value(mine, loaded[u], at);
      }
#endif
    }
  }

  for (uint left = along; left > 1; left = (left + 1) / 2) {
    const uint half_way = (left + 1) / 2;
    if (lane >= half_way && lane < left) cells[id] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane + half_way < left)
      mine = merge(mine, cells[id + half_way * (is_contiguous ? 1 : across)]);
  }
  if (lane != 0 || line >= (type_x)lines) return;
  if (mode & WRITES_VALUES) {
    values[line] = value_of(mine, mode & SECOND, mode & SKIPS_MISSING);
  } else {
    if (mode & WRITES_OUTCOMES)
      mine = state(outcome(mine, 0), outcome(mine, 1), mine.n, mine.flags);
    const ulong parts = (length + span - 1) / span;
    states[line * parts + part] = mine;
  }
}
