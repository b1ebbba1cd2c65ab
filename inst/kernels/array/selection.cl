// Radix selection of several ranks at once, from the highest digit down. A window is the keys that
// share their bits above some bit, and that hold a wanted rank. Each round counts the next digit in
// every window, and picks narrower windows from the counts. Once they hold few of the values, those
// are copied out, and later rounds read nothing else.
#include "keys.cl"

// As in selection.cpp.
typedef struct {
  uint windows;
  uint inside;                // how many values are in them
  ulong keys[MAX_WINDOWS];    // for each target, the least key of its window
  uint ranks[MAX_WINDOWS];    // for each target, its rank among the values inside
  ulong starts[MAX_WINDOWS];  // each window's least key, in order. Its greatest is `span` more
} Search;

// The list is padded to a power of two, `room`, with copies of its last entry.
static inline void load_windows(local Bits *to, global const Search *search, uint room) {
  for (uint i = get_local_id(0); i < room; i += GROUP) {
    to[i] = search->starts[min(i, search->windows - 1)];
  }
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
                             Coding coding, global const Search *search, uint room, ulong span,
                             uint shift, uint digit_bits) {
  local Bits windows[MAX_WINDOWS];
  local uint bins[MAX_BINS];
  load_windows(windows, search, room);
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

// To find a rank, whole blocks of this many counts are passed over first.
#define BLOCK 64

// One group moves each target's window to the bin that holds its rank, and clears the counts.
kernel void narrow_windows(global Search *search, global uint *counts, uint targets, uint shift,
                           uint digit_bits) {
  local uint bins[MAX_BINS], blocks[MAX_BINS / BLOCK], sizes[MAX_WINDOWS], ranks[MAX_WINDOWS];
  local ulong keys[MAX_WINDOWS];
  const uint me = get_local_id(0);
  for (uint i = me; i < MAX_BINS; i += GROUP) {
    bins[i] = counts[i];
    counts[i] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint block = me; block < MAX_BINS / BLOCK; block += GROUP) {
    uint sum = 0;
    // Each starts in a different bank.
    for (uint i = 0; i < BLOCK; ++i) sum += bins[block * BLOCK + (block + i) % BLOCK];
    blocks[block] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint target = me; target < targets; target += GROUP) {
    uint rank = search->ranks[target], bin = 0;
    // Mesa's CPU driver runs idle lanes through a loop too, so it can't rely on the data to end.
    for (; bin < MAX_BINS - BLOCK && rank >= blocks[bin / BLOCK]; bin += BLOCK) {
      rank -= blocks[bin / BLOCK];
    }
    for (; (bin + 1) % BLOCK != 0 && rank >= bins[bin]; ++bin) rank -= bins[bin];
    keys[target] = search->keys[target] + ((ulong)(bin % (1u << digit_bits)) << shift);
    ranks[target] = rank;
    sizes[target] = bins[bin];
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (me != 0) return;
  uint windows = 0, inside = 0;
  for (uint target = 0; target < targets; ++target) {
    if (target == 0 || keys[target] != keys[target - 1]) {
      search->starts[windows++] = keys[target];
      inside += sizes[target];
    }
    search->keys[target] = keys[target];
    search->ranks[target] = inside - sizes[target] + ranks[target];
  }
  search->windows = windows;
  search->inside = inside;
}

// Copies the values that are in a window, in no particular order. `taken` starts at 0. A group
// gathers them in local memory while they fit, so as to claim their places all at once.
kernel void keep_windows(global Bits *out, global uint *taken, global const Bits *values,
                         uint count, uint chunk, Coding coding, global const Search *search,
                         uint room, ulong span) {
  local Bits windows[MAX_WINDOWS], found[MAX_FOUND];
  local uint found_count, first;
  load_windows(windows, search, room);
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
