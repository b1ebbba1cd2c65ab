// Kernels in the styles that people write.
#include "slots.h"

// launch: global = 16 16
kernel void stencil(global float *out, global const float *in) {
  const int x = get_global_id(0), y = get_global_id(1), w = get_global_size(0);
  const float weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
  float sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += weights[dy + 1][dx + 1] * in[clamp(y + dy, 0, w - 1) * w + clamp(x + dx, 0, w - 1)];
  out[y * w + x] = sum / 16;
}

kernel void shifted_indices(global int *out, global const int *in) {
  int own[3] = {IN(0), IN(1), IN(2)};
  for (int d = -1; d <= 1; d++) {
    OUT(0) ^= in[ID + d + 1] >> (d + 1);
    OUT(1) ^= *(in + 9 - (d - 2)) ^ own[d + 1];
  }
}

#define TILE 8
// launch: global = 16 16
kernel GROUP(TILE, TILE, 1) void tiled_product(global double *out, global const double *in) {
  local double a[TILE][TILE], b[TILE][TILE];
  const int row = get_local_id(1), column = get_local_id(0), depth = 64;
  global const double *left = in, *right = in + 2048;
  double sum = 0;
  for (int t = 0; t < depth; t += TILE) {
    a[row][column] = left[get_global_id(1) * depth + t + column];
    b[row][column] = right[(t + row) * 16 + get_global_id(0)];
    SYNC;
#pragma unroll
    for (int k = 0; k < TILE; ++k) sum += a[row][k] * b[k][column];
    SYNC;
  }
  out[get_global_id(1) * 16 + get_global_id(0)] = sum;
}

kernel GROUP(64, 1, 1) void tree_reduction(global double *out, global const double *in) {
  local double partial[64];
  size_t lid = get_local_id(0);
  double own = 0;
  for (size_t i = get_global_id(0); i < 4096; i += get_global_size(0)) own += in[i];
  partial[lid] = own;
  for (uint step = get_local_size(0) / 2; step > 0; step >>= 1) {
    SYNC;
    if (lid < step) partial[lid] += partial[lid + step];
  }
  if (!lid) out[get_group_id(0)] = *partial;
}

kernel GROUP(32, 1, 1) void scan(global uint *out, global const uint *in) {
  local uint tree[64];
  int lid = get_local_id(0), offset = 1, n = 64;
  tree[2 * lid] = in[2 * ID];
  tree[2 * lid + 1] = in[2 * ID + 1];
  for (int d = n >> 1; d > 0; d >>= 1, offset *= 2) {
    SYNC;
    if (lid < d) tree[offset * (2 * lid + 2) - 1] += tree[offset * (2 * lid + 1) - 1];
  }
  if (lid == 0) tree[n - 1] = 0;
  for (int d = 1; d < n; d *= 2) {
    offset >>= 1;
    SYNC;
    if (lid < d) {
      int a = offset * (2 * lid + 1) - 1, b = offset * (2 * lid + 2) - 1;
      uint t = tree[a];
      tree[a] = tree[b];
      tree[b] += t;
    }
  }
  SYNC;
  vstore2(vload2(lid, tree), ID, out);
}

kernel GROUP(64, 1, 1) void histogram(global uint *out, global const uint *in) {
  local uint bins[64];
  bins[get_local_id(0)] = 0;
  SYNC;
  for (int k = 0; k < 16; k++) atomic_inc(&bins[IN(k) % 64]);
  SYNC;
  atomic_add(out + get_local_id(0), bins[get_local_id(0)]);
}

kernel GROUP(32, 1, 1) void n_body(global float *out, global const float *in) {
  global const float4 *bodies = (global const float4 *)in;
  local float4 cache[32];
  float4 self = bodies[ID], pull = (float4)(0.0f);
  for (int tile = 0; tile < 8; tile++) {
    cache[get_local_id(0)] = bodies[tile * 32 + get_local_id(0)];
    SYNC;
    for (int j = 0; j < 32; j++) {
      float4 d = cache[j] - self;
      float inverse = rsqrt(dot(d.xyz, d.xyz) + 0.5f);
      pull.xyz += d.xyz * (fabs(cache[j].w) * inverse * inverse * inverse);
    }
    SYNC;
  }
  ((global float4 *)out)[ID] = pull;
}

kernel GROUP(64, 1, 1) void bitonic_sort(global int *out, global const int *in) {
  local int keys[64];
  int i = get_local_id(0);
  keys[i] = IN(0);
  SYNC;
  for (int size = 2; size <= 64; size <<= 1) {
    for (int gap = size >> 1; gap; gap >>= 1) {
      int mine = keys[i], other = keys[i ^ gap];
      bool wants_less = !(i & size) == !(i & gap);
      SYNC;
      keys[i] = wants_less ? min(mine, other) : max(mine, other);
      SYNC;
    }
  }
  OUT(0) = keys[i];
}

// launch: global = 8 8 4
kernel GROUP(4, 2, 2) void work_items(global uint *out, global const uint *in) {
  size_t id = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * 8 + get_global_id(0);
  global uint *slot = out + 16 * id;
  for (uint d = 0; d < 3; d++) {
    *slot++ = get_local_id(d) + 100 * get_local_size(d);
    *slot++ = get_group_id(d) + 100 * get_num_groups(d);
    *slot++ = get_global_id(d) + 100 * get_global_size(d) + get_global_offset(d);
  }
  *slot = get_work_dim();
}

// launch: global = 8 4 8
kernel void no_groups(global uint *out, global const uint *in) {
  size_t id = (get_global_id(2) * 4 + get_global_id(1)) * 8 + get_global_id(0);
  out[id] += in[id] + 1;
}
