// Kernels whose results the test program knows. They take (out, in), as in slots.h.
#include "größe.h"

kernel void affine(global double *out, global const double *in) {
  size_t i = get_global_id(0);
  out[i] = 2 * in[i] + 1;
}

kernel __attribute__((reqd_work_group_size(WIDTH, 1, 1)))
void group_sums(global double *out, global const double *in) {
  local double part[WIDTH];
  size_t i = get_local_id(0);
  part[i] = in[get_global_id(0)];
  for (size_t reach = WIDTH / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < reach) part[i] += part[i + reach];
  }
  if (i == 0) out[get_group_id(0)] = part[0];
}

// On Windows, C++'s `long` has 32 bits.
kernel void wide(global double *out, global const double *in) {
  long big = (long)in[0] << 40;
  out[0] = sizeof(long), out[1] = big + 0x100000000L, out[2] = clz(big), out[3] = ULONG_MAX >> 20;
}

kernel void fused(global double *out, global const double *in) {
  size_t i = get_global_id(0);
  double a = in[i], b = in[i + 1], c = in[i + 2];
  vstore4((double4)(fma(a, b, c), fma(a, b, -(a * b)), fma((float)a, (float)b, (float)c),
                    fma((float)a, (float)b, -((float)a * (float)b))), i, out);
}

// Long enough for the other threads to start.
kernel void powers(global double *out, global const double *in) {
  size_t i = get_global_id(0);
  for (int turn = 1; turn < 200; turn++) out[i] = exp(in[i]) + pow(fabs(in[i]), 0.1 * turn);
}

kernel void prints(global double *out, global const double *in) {
  printf("%ld %.1e %v2hlf é\n", (long)in[0] << 40, in[0], (float2)(0.5f, 2));
}

kernel void endless(volatile global double *out, global const double *in) {
  while (out[get_global_id(0)] == 0) {}
}
