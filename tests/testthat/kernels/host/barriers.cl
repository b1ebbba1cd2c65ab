// Barriers in awkward places, and what must survive them.
#include "slots.h"

typedef struct {
  uint sum;
  uint history[3];
} Tally;

uint group_sum(local uint *scratch, uint value);

static uint neighbour(local uint *scratch, uint value, int distance) {
  SYNC;
  scratch[get_local_id(0)] = value;
  SYNC;
  distance += get_local_id(0);
  return scratch[distance % get_local_size(0)];
}

static void record(Tally *tally, local uint *scratch, int slot) {
  tally->history[slot] = tally->sum = neighbour(scratch, tally->sum * 3, slot + 1);
}

static Tally passed_by_value(Tally tally, local uint *scratch) {
  record(&tally, scratch, 2);
  return tally;
}

kernel GROUP(16, 1, 1) void in_helpers(global uint *out, global const uint *in) {
  local uint scratch[16];
  uint x = IN(0);
  OUT(0) = x + neighbour(scratch, x, 1) * neighbour(scratch, x++ + 2, 2);
  OUT(1) = group_sum(scratch, neighbour(scratch, x, 3));
  Tally tally = {x};
  for (int i = 0; i < 2; i++) record(&tally, scratch, i);
  Tally copy = passed_by_value(tally, scratch);
  OUT(2) = tally.history[0] ^ tally.history[1] ^ tally.history[2];
  OUT(3) = copy.sum + copy.history[1];
}

uint group_sum(local uint *scratch, uint value) {
  for (int distance = 1; distance < get_local_size(0); distance *= 2)
    value += neighbour(scratch, value, distance);
  return value;
}

kernel GROUP(16, 1, 1) void in_conditions(global uint *out, global const uint *in) {
  local uint scratch[16];
  uint x = IN(0), turns = 0;
  while (neighbour(scratch, turns, 1) < 3) turns++;
  OUT(0) = turns;
  OUT(1) = get_group_id(0) % 2 ? neighbour(scratch, x, 5) : x;
  OUT(2) = sizeof(neighbour(scratch, x, 1));
}

kernel GROUP(16, 1, 1) void after_jumps(global uint *out, global const uint *in) {
  local uint shared;
  uint x = IN(0), late, big[100];
  int turn = 0;
  for (int i = 0; i < 100; i++) big[i] = x + i;
  in += 256;
again:
  if (get_local_id(0) == turn) shared = x;
  SYNC;
  x = x * 5 + shared;
  if (turn == 1) late = x;
  SYNC;
  if (++turn < 4) goto again;
  OUT(0) = x;
  OUT(1) = late;
  OUT(2) = big[x % 100] + IN(0);
}

kernel GROUP(32, 1, 1) void group_copies(global float *out, global const float *in) {
  local float plain[32], strided[32];
  event_t events[2];
  events[0] = async_work_group_copy(plain, in + 32 * get_group_id(0), 32, 0);
  events[1] = async_work_group_strided_copy(strided, in + get_group_id(0), 32, 7, 0);
  wait_group_events(2, events);
  prefetch(in, 4);
  plain[get_local_id(0)] += strided[31 - get_local_id(0)];
  SYNC;
  event_t done = async_work_group_strided_copy(out + 512 * get_group_id(0), plain, 32, 16, 0);
  wait_group_events(1, &done);
}

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

static void add_float(volatile global float *target, float value) {
  union {
    uint bits;
    float number;
  } old, next;
  do {
    old.number = *target;
    next.number = old.number + value;
  } while (atomic_cmpxchg((volatile global uint *)target, old.bits, next.bits) != old.bits);
}

kernel void atomics(global uint *out, global const uint *in) {
  uint x = IN(0);
  global int *whole = (global int *)out;
  global long *wide = (global long *)(out + 16);
  atomic_add(out, x);
  atomic_sub(out + 1, x);
  atomic_dec(out + 2);
  atomic_max(out + 3, x);
  atomic_min(whole + 4, (int)x);
  atomic_max(whole + 5, (int)x);
  atomic_or(out + 6, 1u << ID % 20);
  atom_xor(out + 7, x);
  add_float((global float *)out + 8, x % 16);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atom_add(wide, (long)x << 8);
  atom_min(wide + 1, (long)(int)x * 1000);
  atom_max((global ulong *)wide + 2, (ulong)x * x);
  atom_inc(wide + 3);
  global uint *own = out + 32 + 4 * ID;
  own[1] = atomic_xchg(own, x) + atomic_and(own, 0xFF00FFu);
  own[2] = atomic_cmpxchg(own, 1u << 31, 5u);
  atomic_xchg((global float *)own + 3, 1.5f);
}
