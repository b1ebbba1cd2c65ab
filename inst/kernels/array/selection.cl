// Radix selection of several ranks at once, from the highest digit down. A window is the keys that
// share their bits above some bit, and that hold a wanted rank. Each round counts the next digit in
// every window, from which the host picks narrower windows. Once they hold few of the values, those
// are copied out, and later rounds read nothing else.
//
// `starts` has each window's least key, in order, and a window's keys are at most `span` above it.
#include "keys.cl"

// The list is padded to a power of two, `room`, with copies of its last entry.
static inline void load_windows(local Bits *to, global const ulong *starts, uint room) {
  for (uint i = get_local_id(0); i < room; i += GROUP) to[i] = starts[i];
}

// The first window that does not end before the key; failing that, the last entry.
static inline uint find_window(Bits key, local const Bits *starts, uint room, Bits span) {
  const Bits start = key & ~span;
  uint window = 0;
  for (uint step = room / 2; step > 0; step /= 2) {
    window += starts[window + step - 1] < start ? step : 0;
  }
  return window;
}

// Adds to `counts`, in which each window has a row of 2^digit_bits.
kernel void count_in_windows(global uint *counts, global const Bits *values, uint count, uint chunk,
                             Coding coding, global const ulong *starts, uint room, ulong span,
                             uint shift, uint digit_bits) {
  local Bits windows[MAX_WINDOWS];
  local uint bins[MAX_BINS];
  load_windows(windows, starts, room);
  clear(bins, room << digit_bits);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_CHUNK(x, values, count, chunk, {
    const Bits key = key_of(x, coding);
    const uint window = find_window(key, windows, room, span);
    const Bits above = key - windows[window];
    if (above <= (Bits)span) tally(bins + (window << digit_bits) + (uint)(above >> shift));
  })
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < room << digit_bits; i += GROUP) {
    if (bins[i] != 0) atomic_add(counts + i, bins[i]);
  }
}

// Copies the values that are in a window, in no particular order. `taken` starts at 0. A group
// gathers them in local memory while they fit, so as to claim their places all at once.
kernel void keep_windows(global Bits *out, global uint *taken, global const Bits *values,
                         uint count, uint chunk, Coding coding, global const ulong *starts,
                         uint room, ulong span) {
  local Bits windows[MAX_WINDOWS], found[MAX_FOUND];
  local uint found_count, first;
  load_windows(windows, starts, room);
  clear(&found_count, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_CHUNK(x, values, count, chunk, {
    const Bits key = key_of(x, coding);
    if (key - windows[find_window(key, windows, room, span)] <= (Bits)span) {
      const uint slot = tally(&found_count);
      if (slot < MAX_FOUND) {
        found[slot] = x;
      } else {
        out[atomic_inc(taken)] = x;
      }
    }
  })
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint gathered = min(found_count, (uint)MAX_FOUND);
  if (get_local_id(0) == 0) first = atomic_add(taken, gathered);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_local_id(0); i < gathered; i += GROUP) out[first + i] = found[i];
}
