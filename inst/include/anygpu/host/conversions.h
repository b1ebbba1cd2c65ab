// Casts, convert_*() with saturation and rounding, and halves in memory.
#ifndef ANYGPU_HOST_CONVERSIONS_H
#define ANYGPU_HOST_CONVERSIONS_H

#include "floating.h"

namespace anygpu_host {
namespace {

// To the nearest even, toward zero, toward plus infinity, toward minus infinity.
enum Rounding { rte, rtz, rtp, rtn };

template <class To, class From>
ANYGPU_INLINE To cast(From x) {
  return To(x);
}

// Floating to integer. Out of range, OpenCL leaves the result open and C++ leaves it undefined.
template <class To, class From>
ANYGPU_INLINE To truncate(From x) {
  const From two_63 = From(9223372036854775808.0);
  if (sizeof(To) < 8 && Traits<To>::is_signed) {
    return To(fabs(x) < From(2147483648.0) ? i32(x) : lowest<i32>());
  }
  if (fabs(x) < two_63) return To(i64(x));
  return To(!Traits<To>::is_signed && x > 0 && x < 2 * two_63 ? u64(x) : u64(lowest<i64>()));
}

template <Rounding mode, class T>
ANYGPU_INLINE T to_whole(T x) {
  return mode == rte ? rint(x) : mode == rtz ? trunc(x) : mode == rtp ? ceil(x) : floor(x);
}

template <class To, class From>
inline To saturate_floating(From x) {
  if (isnan(x)) return 0;
  return x <= From(lowest<To>()) ? lowest<To>() : x >= From(highest<To>()) ? highest<To>() : To(x);
}

template <class To, class From>
inline To saturate_integer(From x) {
  if (is_negative(x)) return To(max(i64(x), i64(lowest<To>())));
  return To(min(u64(x), u64(highest<To>())));
}

// The sign of `rounded` minus `exact`, where the first was converted from the second.
template <class To>
inline int excess(To rounded, f64 exact) {
  return (rounded > exact) - (rounded < exact);
}
template <class To, class Integer>
inline int excess(To rounded, Integer exact) {
  if (rounded >= To(highest<Integer>())) return 1;
  return (Integer(rounded) > exact) - (Integer(rounded) < exact);
}

// `From` is f64, i64 or u64, which hold any scalar exactly.
template <class To, Rounding mode, class From>
inline To to_floating(From x) {
  const To nearest = To(x);
  const bool down = mode == rtn || (mode == rtz && nearest > 0);
  const bool up = mode == rtp || (mode == rtz && nearest < 0);
  const int error = excess(nearest, x);
  if (down && error > 0) return nextafter(nearest, To(-__builtin_inf()));
  if (up && error < 0) return nextafter(nearest, To(__builtin_inf()));
  return nearest;
}

inline f32 from_half(u16 bits) {
  const i32 exponent = (bits >> 10) & 31;
  const u32 fraction = bits & 1023U;
  const f32 size =
      exponent == 0
          ? f32(fraction) / 16777216.0F
          : reinterpret<f32>(u32(exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
  return top_bit(bits) ? -size : size;
}

template <Rounding mode>
inline u16 to_half(f64 x) {
  const i32 sign_bit = top_bit(x) ? 0x8000 : 0;
  const i32 infinity = 0x7C00;
  if (!isfinite(x)) return u16(sign_bit | infinity | (isnan(x) ? 0x200 : 0));
  const i32 exponent = max(ilogb(x), -14);
  // A fraction that rounds up to the next power of two carries into the exponent.
  const i32 bits = (exponent + 14) * 1024 + i32(fabs(to_whole<mode>(ldexp(x, 10 - exponent))));
  const bool away = mode == rte || mode == (x > 0 ? rtp : rtn);
  return u16(sign_bit | min(bits, away ? infinity : infinity - 1));
}

}  // namespace
}  // namespace anygpu_host

#endif
