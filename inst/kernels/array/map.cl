// Writes a fused expression's n values to `out`, from `first` on. A group takes GROUP * ITEMS in a
// row, and its work-items interleave within them, unless each has a loop of its own.

kernel void map(INPUTS global OF(stored_, T0) *restrict out, ulong first, ulong n) {
  const size_t id = get_global_id(0);
  const type_x start = (type_x)(id / GROUP * (GROUP * ITEMS) + id % GROUP);
#if ITEMS == 1
  if (start < (type_x)n) out[first + start] = load(PASS start).v0;
#elif ITEMS > 8
  const type_x from = (type_x)(id * ITEMS), end = min(from + ITEMS, (type_x)n);
  IN_VECTORS
  for (type_x at = from; at < end; ++at) out[first + at] = load(PASS at).v0;
#else
  // With no branch between them, the loads are all under way at once.
  OF(type_, T0) values[ITEMS];
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) values[k] = load(PASS min(start + k * GROUP, (type_x)n - 1)).v0;
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    if (start + k * GROUP < (type_x)n) out[first + start + k * GROUP] = values[k];
  }
#endif
}
