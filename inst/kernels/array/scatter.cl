// Writes each of a fused expression's n values v1 to the place v0 of `out`. No two places are equal.

kernel void scatter(INPUTS global OF(stored_, T1) * restrict out, ulong n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const Loaded loaded = load(PASS (type_x)i);
  out[loaded.v0] = loaded.v1;
}
