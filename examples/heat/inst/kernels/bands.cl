// Counts the values in each band of `width`, from 0 up. Each group counts in local memory first,
// so that few atomic operations reach global memory.
kernel void count_bands(global int *counts, global const double *x, ulong n, double width,
                        int bands, local int *tally) {
  for (int b = get_local_id(0); b < bands; b += get_local_size(0)) tally[b] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) {
    double band = floor(x[i] / width);
    if (band >= 0 && band < bands) atomic_inc(&tally[(int)band]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int b = get_local_id(0); b < bands; b += get_local_size(0)) atomic_add(&counts[b], tally[b]);
}
