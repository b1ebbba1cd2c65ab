// A stable radix sort, from the lowest digit up. A pass is three launches, so that no group waits
// for another: count each chunk's digits, scan the counts, and move the values. The counts are a
// table with a row for each digit and a column for each chunk.
//
// Long keys are seldom alike in all their leading digits. So the host may sort on those alone, and
// have settle_runs() finish the short runs that are left.
//
// With HAS_PLACES, each value's first place, counted from 1, moves with it. A kernel that moves
// values writes only those that land before `kept_values`, and places before `kept_places`.
#include "keys.cl"

#define DIGITS (1 << DIGIT_BITS)

static inline uint digit_of(Bits x, Coding coding, uint shift) {
  return (uint)(key_of(x, coding) >> shift) % DIGITS;
}

// Before the first pass there is no array of places.
static inline uint place_of(global const uint *places, uint is_first, uint i) {
  return is_first ? i + 1 : places[i];
}

#define RAKE 16
#define SCAN_ROOM (GROUP + GROUP / RAKE + 1)

// The sum of `mine` over the work-items before this one. Call a barrier before using `room` again.
static inline uint sum_before(uint mine, local uint *room) {
  const uint me = get_local_id(0);
  room[me] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint sum = 0;
  for (uint i = me - me % RAKE; i < me; ++i) sum += room[i];
  if (me % RAKE == RAKE - 1) room[GROUP + me / RAKE] = sum + mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < me / RAKE; ++i) sum += room[GROUP + i];
  return sum;
}

kernel void count_digits(global uint *table, global const Bits *values, uint count, uint chunk,
                         uint chunks, Coding coding, uint shift) {
  local uint counts[DIGITS];
  clear(counts, DIGITS);
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR_CHUNK(x, values, count, chunk, { tally(counts + digit_of(x, coding, shift)); })
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint d = get_local_id(0); d < DIGITS; d += GROUP) {
    table[d * chunks + this_group()] = counts[d];
  }
}

// A work-item scans this many counts at a time: 32 bytes, the least that a GPU reads.
#define SHARE 8

// A group replaces each count in a row by the sum of those before it, and gives the row's total.
kernel void scan_digits(global uint *table, global uint *totals, uint chunks) {
  local uint room[SCAN_ROOM], total;
  global uint *row = table + this_group() * chunks;
  const uint me = get_local_id(0);
  uint carried = 0;
  for (uint done = 0; done < chunks; done += GROUP * SHARE) {
    const uint first = done + me * SHARE;
    uint held[SHARE], sum = 0;
    UNROLLED for (uint k = 0; k < SHARE; ++k) {
      held[k] = sum;
      sum += first + k < chunks ? row[first + k] : 0;
    }
    const uint before = carried + sum_before(sum, room);
    UNROLLED for (uint k = 0; k < SHARE; ++k) {
      if (first + k < chunks) row[first + k] = before + held[k];
    }
    if (me == GROUP - 1) total = before + sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    carried = total;
  }
  if (me == 0) totals[this_group()] = carried;
}

// Each work-item looks after a few consecutive digits.
#define OWNED ((DIGITS + GROUP - 1) / GROUP)
#define FOR_OWNED(d) for (uint d = me * OWNED; d < (me + 1) * OWNED && d < DIGITS; ++d)

// A team is as many work-items as a mask has bits. It takes consecutive rows of a tile, a value for
// each member in a row.
#define TEAM (GROUP < 32 ? GROUP : 32)
#define TEAMS (GROUP / TEAM)

// How many of the team's values before this one have its digit. It adds the row to `counts`.
// `masks` is 0 before and after. On an H100, NVIDIA's votes in its place saved only 3% of a sort.
static inline uint count_row(uint digit, local uint *counts, local uint *masks) {
  const uint my_bit = 1u << get_local_id(0) % TEAM;
  atomic_or(masks + digit, my_bit);
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint peers = masks[digit], ahead = popcount(peers & (my_bit - 1));
  const uint before = counts[digit];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (ahead == 0) {
    counts[digit] = before + popcount(peers);
    masks[digit] = 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return before + ahead;
}

// One at a time, with a barrier between.
typedef union {
  uint counts[2 * TEAMS * DIGITS];  // a row for each team, and then each team's masks
  Bits values[TILE];
  uint places[TILE];
} Stage;

// A tile is put in order in local memory first, so that neighbours write to neighbouring addresses.
kernel void move_by_digit(global Bits *values_out, global uint *places_out, uint kept_values,
                          uint kept_places, global const Bits *values, global const uint *places,
                          uint is_first, uint count, Coding coding, uint shift,
                          global const uint *table, global const uint *totals, uint chunk,
                          uint chunks) {
  local uint next[DIGITS];  // where the chunk's next value with each digit goes
  local uint room[SCAN_ROOM];
  const uint me = get_local_id(0);
  const uint first = chunk_start(chunk), length = chunk_length(count, chunk);
  uint sum = 0;
  FOR_OWNED(d) sum += totals[d];
  sum = sum_before(sum, room);
  FOR_OWNED(d) {
    next[d] = sum + table[d * chunks + this_group()];
    sum += totals[d];
  }

#if GROUP == 1
  for (uint i = first; i < first + length; ++i) {
    const Bits x = values[i];
    const uint to = next[digit_of(x, coding, shift)]++;
    if (to < kept_values) values_out[to] = x;
    if (HAS_PLACES && to < kept_places) places_out[to] = place_of(places, is_first, i);
  }
#else
  local Stage stage;
  local uint leap[DIGITS];  // from a slot of the stage to its place in the output
  local uint *counts = stage.counts + me / TEAM * DIGITS;
  const uint my_start = me / TEAM * TEAM * ITEMS + me % TEAM;
  for (uint done = 0; done < length; done += TILE) {
    const uint left = length - done, mine = first + done + my_start;
    Bits held[ITEMS];
    uint slots[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
      held[k] = my_start + k * TEAM < left ? values[mine + k * TEAM] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    clear(stage.counts, 2 * TEAMS * DIGITS);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
      // The last tile is padded with the highest digit, which takes the last slots.
      const uint digit = my_start + k * TEAM < left ? digit_of(held[k], coding, shift) : DIGITS - 1;
      slots[k] = count_row(digit, counts, counts + TEAMS * DIGITS) * DIGITS + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint slot = 0;
    FOR_OWNED(d) for (uint team = 0; team < TEAMS; ++team) slot += stage.counts[team * DIGITS + d];
    slot = sum_before(slot, room);
    FOR_OWNED(d) {
      leap[d] = next[d] - slot;
      for (uint team = 0; team < TEAMS; ++team) {
        const uint here = stage.counts[team * DIGITS + d];
        stage.counts[team * DIGITS + d] = slot;
        slot += here;
      }
      next[d] = leap[d] + slot;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
      slots[k] = slots[k] / DIGITS + counts[slots[k] % DIGITS];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint k = 0; k < ITEMS; ++k) stage.values[slots[k]] = held[k];
#if HAS_PLACES
    uint held_places[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
      held_places[k] = my_start + k * TEAM < left ? place_of(places, is_first, mine + k * TEAM) : 0;
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);

    uint to[ITEMS];
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
      const uint i = k * GROUP + me;
      const Bits x = stage.values[i];
      to[k] = i < left ? leap[digit_of(x, coding, shift)] + i : UINT_MAX;
      if (to[k] < kept_values) values_out[to[k]] = x;
    }
#if HAS_PLACES
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint k = 0; k < ITEMS; ++k) stage.places[slots[k]] = held_places[k];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint k = 0; k < ITEMS; ++k) {
      if (to[k] < kept_places) places_out[to[k]] = stage.places[k * GROUP + me];
    }
#endif
  }
#endif
}

// Where value `i` belongs in its run: those whose keys are alike from bit `shift` up. A run of more
// than REACH stays as it is, and `is_unsettled` is set if it is out of order.
static inline uint settled_place(global const Bits *values, uint count, Coding coding, uint shift,
                                 uint i, Bits x, bool *is_unsettled) {
  const Bits key = key_of(x, coding), unlike = (Bits)1 << shift;
#define KEY_AT(j) key_of(values[j], coding)
#define IS_IN_RUN(j) ((KEY_AT(j) ^ key) < unlike)
  uint to = i, first = i, last = i;
  // Many ties make a long run, which two looks can show.
  const bool is_deep = i >= REACH && IS_IN_RUN(i - 1) && IS_IN_RUN(i - REACH);
  if (!is_deep) {
    while (first > 0 && IS_IN_RUN(first - 1)) to -= KEY_AT(--first) > key;
    while (last - first < REACH && last + 1 < count && IS_IN_RUN(last + 1)) {
      to += KEY_AT(++last) < key;
    }
    if (last - first < REACH) return to;
  }
  if (i > 0 && KEY_AT(i - 1) > key) *is_unsettled = true;
  return i;
}

kernel void settle_runs(global Bits *values_out, global uint *places_out, uint kept_values,
                        uint kept_places, global const Bits *values, global const uint *places,
                        uint count, Coding coding, uint shift, global int *unsettled, uint chunk) {
  const uint first = chunk_start(chunk), length = chunk_length(count, chunk);
  local uint faults;
  clear(&faults, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  bool is_unsettled = false;
  for (uint at = get_local_id(0); at < length; at += GROUP) {
    const uint i = first + at, place = HAS_PLACES ? places[i] : 0;
    const Bits x = values[i];
    const uint to = settled_place(values, count, coding, shift, i, x, &is_unsettled);
    if (to < kept_values) values_out[to] = x;
    if (HAS_PLACES && to < kept_places) places_out[to] = place;
  }
  if (is_unsettled && tally(&faults) == 0) atomic_or(unsettled, 1);
}
