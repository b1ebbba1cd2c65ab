// The integer built-ins at every width, and conversions.
#include "slots.h"

#define WIDE(slot) ((ulong)IN(slot) << 32 | IN(slot + 1))

#define INTEGERS(T)                                                         \
  kernel void integers_##T(global uint *out, global const uint *in) {       \
    T a = WIDE(0), b = WIDE(2), c = WIDE(4), small = b >> (ID % 64);        \
    OUT(0) = fold(abs(a)), OUT(1) = fold(abs_diff((T)(a / 2), (T)(b / 2))); \
    OUT(2) = fold(add_sat(a, b)), OUT(3) = fold(sub_sat(a, b));             \
    OUT(4) = fold(hadd(a, b)), OUT(5) = fold(rhadd(a, b));                  \
    OUT(6) = clz(small), OUT(7) = popcount(a);                              \
    OUT(8) = fold(mul_hi(a, b)), OUT(9) = fold(mad_hi(a, b, c));            \
    OUT(10) = fold(mad_sat((T)(b & 7), (T)(a & 7), max(c, (T)0)));          \
    OUT(11) = fold(rotate(a, b));                                           \
    OUT(12) = fold(clamp(a, min(b, c), max(b, c)));                         \
    T##4 v = (T##4)(a, b, c, small);                                        \
    OUT(13) = FOLD4(add_sat(v, v.yzwx)) + FOLD4(max(v, b));                 \
    OUT(14) = FOLD4(convert_char4_sat(v)) + FOLD4(convert_ushort4_sat(v));  \
    OUT(15) = FOLD4(convert_int4_sat(v)) + fold(convert_ulong_sat(a)) +     \
              fold(convert_long_sat(b));                                    \
  }
INTEGERS(char)
INTEGERS(uchar)
INTEGERS(short)
INTEGERS(int)
INTEGERS(uint)
INTEGERS(long)
INTEGERS(ulong)

kernel void widening(global uint *out, global const uint *in) {
  uint a = IN(0), b = IN(1);
  OUT(0) = mul24(a >> 16, b >> 16) + mad24((int)a >> 20, (int)b >> 20, 7);
  OUT(1) = upsample((char)a, (uchar)b) + upsample((ushort)a, (ushort)b);
  OUT(2) = fold(upsample((int)a, b)) + FOLD4(upsample(as_char4(a), as_uchar4(b)));
  OUT(3) = as_uint(convert_float_rtz(a)), OUT(4) = as_uint(convert_float_rtp((int)a));
  OUT(5) = as_uint(convert_float_rtn((int)a)), OUT(6) = as_uint(convert_float(a));
  OUT(7) = fold(as_ulong(convert_double_rtp((long)WIDE(0))));
  OUT(8) = fold(as_ulong(convert_double_rtz(WIDE(0))));
}

kernel void from_floating(global uint *out, global const double *in) {
  double x = IN(0);
  float halves = floor(x * 2) / 2;
  float4 v = convert_float4(vload4(ID, in));
  OUT(0) = convert_int(x), OUT(1) = convert_int_rte(halves);
  OUT(2) = convert_int_rtp(x), OUT(3) = convert_int_rtn(x);
  OUT(4) = convert_uchar_sat(x * 100), OUT(5) = convert_char_sat_rte(halves * 51);
  OUT(6) = convert_int_sat(x * 1e9) / 2, OUT(7) = convert_uint_sat((float)x * 2e9f);
  OUT(8) = fold(convert_long_sat(x * 4e18)), OUT(9) = fold(convert_ulong_sat(x * 8e18));
  OUT(10) = FOLD4(convert_short4_sat_rtn(v * 1e4f)), OUT(11) = FOLD4(convert_int4_rte(v));
  OUT(12) = as_uint(convert_float_rtz(x)), OUT(13) = as_uint(convert_float_rtp(x));
  OUT(14) = as_uint(convert_float_rtn(x));
  OUT(15) = fold((ulong)(fabs(x) * 4e18)) + (uint)(fabs(x) * 1e9);
}
