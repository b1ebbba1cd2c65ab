// Vector types: literals, components, operators, and memory.
#include "slots.h"

kernel void components(global float *out, global const float *in) {
  float4 a = (float4)(IN(0), IN(1), IN(2), IN(3)), b = IN(4);
  float8 wide = (float8)(a.wz, 1, (float2)(2), b.xx, a.s1);
  float16 all = (float16)(wide, wide.s76543210 * 2);
  a.xy = a.yx;
  a.zw += (float2)(1, 2);
  b.odd = a.even;
  b.hi.x = 7;
  all.sF0a = a.xyz;
  all.lo.hi.s31 = b.lo;
  all.s4++;
  float4 braces = {1, a.x, 0, 0}, mixed = {a.xy, b.zw};
  float3 three = (float3)(a.x, b.yz) * 2 - 1;
  all.s89 += three.lo + three.z + (float4)(1, 2, 3, 4).w + (a + b).zx;
  all.scde += braces.xyz + mixed.wzy + (float3){1, 2, 3};
  vstore16(all, ID, out);
  ((global float4 *)out)[4 * ID].yw *= -a.xx;
}

kernel void vector_operators(global uint *out, global const int *in) {
  int4 a = vload4(ID, in), b = vload4(ID + 256, in);
  char4 c = convert_char4(a);
  ushort4 s = convert_ushort4(b);
  float4 f = convert_float4(a), g = convert_float4(b);
  OUT(0) = FOLD4(a < b) + FOLD4(c >= (char)3) * 3;
  OUT(1) = FOLD4(f > g) + FOLD4(convert_double4(f) != 0.0) * 5;
  OUT(2) = FOLD4(a ? b : 5);
  OUT(3) = FOLD4(f < g ? f / 1024 : g / 1024);
  OUT(4) = FOLD4((a & 1) && (b & 2)) + 3 * FOLD4((a & 1) || 0) + 7 * FOLD4(!(a & 4));
  OUT(5) = FOLD4(a << b) + FOLD4(a >> 35);
  OUT(6) = FOLD4(c << c.wzyx) + FOLD4(s >> s);
  OUT(7) = FOLD4(c + c) + FOLD4(s * s) + FOLD4(-s) + FOLD4(~c);
  OUT(8) = FOLD4(a / (b % 100 | 1)) + FOLD4(a % 9);
  uint4 u = as_uint4(a);
  u++;
  u ^= 0x55u;
  u.xz <<= 3;
  OUT(9) = FOLD4(u) + FOLD4(7u - u);
  OUT(10) = any(a < 0) + 2 * all(b < 0) + 4 * any(c) + 8 * all(a.xyz | INT_MIN);
  OUT(11) = FOLD4(select(a, b, u)) + select(1, 2, a.x & 1) + FOLD4(bitselect(a, b, a >> 3));
  OUT(12) = FOLD4(shuffle(a, u)) + 3 * FOLD4(shuffle2(a, b, u)) + shuffle(b, u.xy).y;
  OUT(13) = FOLD4(as_uchar4(a.x)) + fold(as_ulong(a.zw)) + as_short8(b).s5;
  OUT(14) = FOLD4((int4)(a.x > 0)) + FOLD4((int4)true) + FOLD4((int4)2.7f);
  OUT(15) = FOLD4(ID & 1 ? a : b) + sizeof(c < c) + sizeof(a.xyz);
}

kernel void vector_memory(global float *out, global const float *in) {
  float3 three = vload3(ID, in + 1);
  OUT(3) = 9;
  vstore3(three, 0, &OUT(0));
  float own[8];
  vstore8(vload8(0, in + ID), 0, own);
  vstore2(vload2(1, own + 1), 2, &OUT(0));
  ushort bits[8] = {0};
  half *halves = (half *)bits;
  vstore_half(IN(0), 0, halves);
  vstore_half_rtz(IN(1) * 30000, 1, halves);
  vstore_half_rtp(IN(2) * 1e-5f, 2, halves);
  vstore_half_rtn(IN(3), 3, halves);
  vstore_half3(three * 100, 1, halves + 1);
  for (int i = 0; i < 4; i++) OUT(6 + i) = (bits[i] & 255) + (bits[i] >> 8) * 0.5f;
  vstore4(vload_half4(0, halves + 3), 0, &OUT(10));
  OUT(14) = vload_half(2, halves) * 1e5f;
  OUT(15) = vload_half(1, halves);
}

#define GEOMETRY(name, T)                                                      \
  kernel void name(global T *out, global const T *in) {                        \
    T##4 a = vload4(ID, in), b = vload4(ID + 256, in);                         \
    OUT(0) = dot(a, b) + dot(a.x, b.x);                                        \
    OUT(1) = length(a) + length(a.xy) + length(a.x);                           \
    OUT(2) = distance(a.xyz, b.xyz);                                           \
    OUT(3) = length(a * (T)1e30f) / (T)1e30f + length(a * (T)1e-30f) * 1e30f;  \
    vstore4(cross(a, b), 1, &OUT(0));                                          \
    vstore4(normalize(a), 2, &OUT(0));                                         \
    vstore3(cross(a.xyz, b.xyz) + normalize(b.xyz), 4, &OUT(0));               \
    OUT(15) = normalize(a.x);                                                  \
  }
GEOMETRY(geometry_float, float)
GEOMETRY(geometry_double, double)
