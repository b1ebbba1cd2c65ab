// Running results of a fused expression, in three launches with no waiting between groups: `reduce`
// gives a State for each chunk, `scan_chunks` turns each into the State before its chunk, and a
// last kernel goes through each chunk a tile at a time.
//
// A tile is read in interleaved order into local memory, where each work-item takes RUN values in
// a row. With T1 defined the last kernel is `compact`; otherwise it is `cumulate`.
#define IS_SCAN
#include "reduce.cl"

#define TILE (GROUP * RUN)
#define RAKE (GROUP < 16 ? GROUP : 16)
#define RAKES (GROUP / RAKE)
// One gap in every 16 spreads the runs over the banks of local memory.
#define PADDED(place) ((place) + (place) / 16)
#define CELLS (PADDED(GROUP) + RAKES + 1)

// The merge of the States of all earlier work-items. `all` gets the whole group's.
INLINE State scan_group(State mine, local State* cells, State* all) {
  const uint id = get_local_id(0);
  local State* rakes = cells + PADDED(GROUP);
  cells[PADDED(id)] = mine;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id < RAKES) {
    State running = cells[PADDED(id * RAKE)];
    for (uint k = id * RAKE + 1; k < (id + 1) * RAKE; ++k) {
      cells[PADDED(k)] = running = merge(running, cells[PADDED(k)]);
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id == 0) {
    State running = rakes[0] = nothing();
    for (uint r = 1; r <= RAKES; ++r)
      rakes[r] = running = merge(running, cells[PADDED(r * RAKE - 1)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  *all = rakes[RAKES];
  return id % RAKE == 0 ? rakes[id / RAKE] : merge(rakes[id / RAKE], cells[PADDED(id - 1)]);
}

// One group.
kernel void scan_chunks(global State* states, global State* whole, uint chunks) {
  local State cells[CELLS];
  const uint each = (chunks + GROUP - 1) / GROUP;
  const uint first = min(chunks, (uint)get_local_id(0) * each), end = min(chunks, first + each);
  State mine = nothing(), all;
  for (uint k = first; k < end; ++k) mine = merge(mine, states[k]);
  State running = scan_group(mine, cells, &all);
  for (uint k = first; k < end; ++k) {
    const State chunk = states[k];
    states[k] = running;
    running = merge(running, chunk);
  }
  if (get_local_id(0) == 0) *whole = all;
}

#ifndef T1

kernel void cumulate(INPUTS global value_t* restrict out, global const State* restrict before,
                     ulong n, ulong chunk, int second) {
  local State cells[CELLS];
  local value_t tile[PADDED(TILE)];
  const int id = get_local_id(0);
  const type_x group = get_global_id(0) / GROUP, end = min((type_x)n, (group + 1) * (type_x)chunk);
  State carried = before[group];
  for (type_x start = group * (type_x)chunk; start < end; start += TILE) {
#pragma unroll
    for (int k = 0; k < RUN; ++k) {
      const int at = k * GROUP + id;
      tile[PADDED(at)] = load(PASS min(start + at, end - 1)).v0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    State mine = nothing(), all;
    for (int k = 0; k < RUN; ++k) mine = with_value(mine, tile[PADDED(id * RUN + k)], 0);
    State running = merge(carried, scan_group(mine, cells, &all));
    carried = merge(carried, all);
    for (int k = 0; k < RUN; ++k) {
      running = with_value(running, tile[PADDED(id * RUN + k)], 0);
      tile[PADDED(id * RUN + k)] = value_of(running, second, 0);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < RUN; ++k) {
      const int at = k * GROUP + id;
      if (start + at < end) out[start + at] = tile[PADDED(at)];
    }
  }
}

#else

// Keeps, in order, each v1 whose v0 is 1. The other v0 are 0, and the States hold their SUM.
kernel void compact(INPUTS global OF(stored_, T1) * restrict out,
                    global const State* restrict before, ulong n, ulong chunk, int unused) {
  local State cells[CELLS];
  local ushort places[TILE];
  const int id = get_local_id(0);
  const type_x group = get_global_id(0) / GROUP, end = min((type_x)n, (group + 1) * (type_x)chunk);
  type_x written = (type_x)before[group].a;
  for (type_x start = group * (type_x)chunk; start < end; start += TILE) {
    OF(type_, T1) values[RUN];
    uint kept = 0;
#pragma unroll
    for (int k = 0; k < RUN; ++k) {
      const int at = k * GROUP + id;
      const Loaded loaded = load(PASS min(start + at, end - 1));
      values[k] = loaded.v1;
      kept |= (uint)(start + at < end ? loaded.v0 : 0) << k;
      places[at] = kept >> k;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int count = 0;
    for (int k = 0; k < RUN; ++k) count += places[id * RUN + k];
    State all;
    int place = (int)scan_group(state(count, 0, 0, 0), cells, &all).a;
    for (int k = 0; k < RUN; ++k) {
      const int is_kept = places[id * RUN + k];
      places[id * RUN + k] = place;
      place += is_kept;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int k = 0; k < RUN; ++k) {
      if (kept >> k & 1) out[written + places[k * GROUP + id]] = values[k];
    }
    written += (type_x)all.a;
  }
}

#endif
