// The kernels of cases-host.R. loops.cpp has the first two as C++.
#define ARRAYS global double *out, global const double *x, global const double *y
#define GROUP(a, b) __attribute__((reqd_work_group_size(a, b, 1)))
#define WAIT barrier(CLK_LOCAL_MEM_FENCE)

kernel void axpy(ARRAYS) {
  size_t i = get_global_id(0);
  out[i] = 2 * x[i] + y[i];
}

kernel void chain(ARRAYS) {
  size_t i = get_global_id(0);
  out[i] = y[i] * x[i] - log1p(exp(x[i]));
}

kernel GROUP(16, 16) void product(ARRAYS) {
  local double left[16][16], right[16][16];
  const int n = get_global_size(0), row = get_global_id(0), column = get_global_id(1);
  const int r = get_local_id(0), c = get_local_id(1);
  double sum = 0;
  for (int tile = 0; tile < n; tile += 16) {
    left[c][r] = x[row + n * (tile + c)];
    right[c][r] = y[tile + r + n * column];
    WAIT;
    for (int k = 0; k < 16; k++) sum += left[k][r] * right[c][k];
    WAIT;
  }
  out[row + n * column] = sum;
}

kernel GROUP(256, 1) void reduce(ARRAYS) {
  local double sums[256];
  const int i = get_local_id(0);
  sums[i] = x[get_global_id(0)];
  for (int gap = 128; gap > 0; gap /= 2) {
    WAIT;
    if (i < gap) sums[i] += sums[i + gap];
  }
  if (i == 0) out[get_group_id(0)] = sums[0];
}

kernel GROUP(256, 1) void scan(ARRAYS) {
  local double sums[256];
  const int i = get_local_id(0);
  sums[i] = x[get_global_id(0)];
  for (int gap = 1; gap < 256; gap *= 2) {
    WAIT;
    const double before = i >= gap ? sums[i - gap] : 0;
    WAIT;
    sums[i] += before;
  }
  out[get_global_id(0)] = sums[i];
}
