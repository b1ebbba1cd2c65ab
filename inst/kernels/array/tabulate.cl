// Counts how often each of the integers 1 to `bins` occurs, adding to `counts`. A group counts the
// first LOCAL_BINS of them in local memory, so that with few bins, groups seldom meet.
#include "keys.cl"

kernel void count_bins(global uint *counts, uint bins, global const Bits *values, uint count,
                       uint chunk) {
  local uint near[LOCAL_BINS];
  const uint near_bins = min(bins, (uint)LOCAL_BINS);
  clear(near, near_bins);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_CHUNK(x, values, count, chunk, {
    // This puts 0, negative numbers and NA beyond every bin.
    const uint bin = x - 1;
    if (bin < near_bins) {
      tally(near + bin);
    } else if (bin < bins) {
      atomic_inc(counts + bin);
    }
  })
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < near_bins; i += GROUP) {
    if (near[i] != 0) atomic_add(counts + i, near[i]);
  }
}
