// Reflectors for products with matrices, which are scaled to be 1 - u u'.
#include "reflector.cl"

// Column j of `stored` has the rest of a reflector under row j, and `heads` has its head.
kernel void unpack_reflectors(MATRIX(u), CONST_MATRIX(stored), CONST_MATRIX(heads)) {
  const uint patches = (ROWS(u) + GROUP - 1) / GROUP;
  const long i = (long)(GROUP_ID % patches) * GROUP + ITEM, j = GROUP_ID / patches;
  if (i >= ROWS(u)) return;
  const real head = AT(heads, j, 0);
  AT(u, i, j) = i < j || head == 0 ? 0 : (i == j ? head : AT(stored, i, j)) / sqrt(head);
}

// Reflects the column `x` and stores the reflector in it. One group does it.
kernel void make_reflector(MATRIX(x), MATRIX(head), MATRIX(u)) {
  local real room[GROUP];
  const real first = AT(x, 0, 0);
  real squares = 0;
  for (long i = 1 + ITEM; i < ROWS(x); i += GROUP) squares += AT(x, i, 0) * AT(x, i, 0);
  const Reflector h = reflector_of(first, over_group(room, squares, true));
  const real unit = h.head == 0 ? 0 : 1 / sqrt(h.head);
  WAIT_FOR_ARRAYS();
  for (long i = ITEM; i < ROWS(x); i += GROUP) {
    const real v = i == 0 ? h.head : AT(x, i, 0) * h.scale;
    AT(x, i, 0) = i == 0 ? -h.length : v;
    AT(u, i, 0) = v * unit;
  }
  if (ITEM == 0) AT(head, 0, 0) = h.head;
}

// Given w = a u for a symmetric `a`, makes w such that reflecting both sides of `a` subtracts
// u w' + w u'. The columns of `pair` are u and w, and `mate` gets them in the other order.
kernel void balance_reflection(MATRIX(pair), MATRIX(mate)) {
  local real room[GROUP];
  real sum = 0;
  for (long i = ITEM; i < ROWS(pair); i += GROUP) sum += AT(pair, i, 0) * AT(pair, i, 1);
  const real share = over_group(room, sum, true) / 2;
  for (long i = ITEM; i < ROWS(pair); i += GROUP) {
    const real u = AT(pair, i, 0);
    AT(mate, i, 0) = AT(pair, i, 1) = AT(pair, i, 1) - share * u;
    AT(mate, i, 1) = u;
  }
}
