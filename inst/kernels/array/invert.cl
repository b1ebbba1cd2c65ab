// For each of `size` places, finds the last of a fused expression's n values that names it, counted
// from 1. `last` starts as zeros, which stay for places that nothing names.

kernel void invert(INPUTS global int *restrict last, ulong size, ulong n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const type_x place = load(PASS (type_x)i).v0;
  if ((ulong)place < size) atomic_max(last + place, (int)i + 1);
}
