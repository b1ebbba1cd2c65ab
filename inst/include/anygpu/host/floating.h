// OpenCL's math, common and relational built-ins, on scalars. The compiler's own names for the C
// library stand in for <cmath>, which takes longer to compile than most kernels do.
#ifndef ANYGPU_HOST_FLOATING_H
#define ANYGPU_HOST_FLOATING_H

#include "integer.h"

namespace anygpu_host {
namespace {

#define ANYGPU_LIBM_1(name)                                 \
  inline f32 name(f32 x) { return __builtin_##name##f(x); } \
  inline f64 name(f64 x) { return __builtin_##name(x); }
#define ANYGPU_LIBM_2(name)                                           \
  inline f32 name(f32 x, f32 y) { return __builtin_##name##f(x, y); } \
  inline f64 name(f64 x, f64 y) { return __builtin_##name(x, y); }
// clang-format off
ANYGPU_LIBM_1(acos) ANYGPU_LIBM_1(acosh) ANYGPU_LIBM_1(asin) ANYGPU_LIBM_1(asinh)
ANYGPU_LIBM_1(atan) ANYGPU_LIBM_1(atanh) ANYGPU_LIBM_1(cbrt) ANYGPU_LIBM_1(ceil)
ANYGPU_LIBM_1(cos) ANYGPU_LIBM_1(cosh) ANYGPU_LIBM_1(erf) ANYGPU_LIBM_1(erfc)
ANYGPU_LIBM_1(exp) ANYGPU_LIBM_1(exp2) ANYGPU_LIBM_1(expm1) ANYGPU_LIBM_1(fabs)
ANYGPU_LIBM_1(floor) ANYGPU_LIBM_1(lgamma) ANYGPU_LIBM_1(log) ANYGPU_LIBM_1(log10)
ANYGPU_LIBM_1(log1p) ANYGPU_LIBM_1(log2) ANYGPU_LIBM_1(logb) ANYGPU_LIBM_1(rint)
ANYGPU_LIBM_1(round) ANYGPU_LIBM_1(sin) ANYGPU_LIBM_1(sinh) ANYGPU_LIBM_1(sqrt)
ANYGPU_LIBM_1(tan) ANYGPU_LIBM_1(tanh) ANYGPU_LIBM_1(tgamma) ANYGPU_LIBM_1(trunc)
ANYGPU_LIBM_2(atan2) ANYGPU_LIBM_2(copysign) ANYGPU_LIBM_2(fdim) ANYGPU_LIBM_2(fmod)
ANYGPU_LIBM_2(hypot) ANYGPU_LIBM_2(nextafter) ANYGPU_LIBM_2(pow) ANYGPU_LIBM_2(remainder)
#undef ANYGPU_LIBM_1
#undef ANYGPU_LIBM_2

inline f32 plain_fma(f32 a, f32 b, f32 c) { return __builtin_fmaf(a, b, c); }
// clang-format on
inline f64 plain_fma(f64 a, f64 b, f64 c) { return __builtin_fma(a, b, c); }

// MinGW's fma() rounds more than once, so there the processor's own is used where it has one.
#if defined(_WIN32) && defined(__x86_64__)
template <class T>
__attribute__((target("fma"))) inline T processor_fma(T a, T b, T c) {
  return sizeof(T) == 4 ? T(__builtin_fmaf(f32(a), f32(b), f32(c))) : T(__builtin_fma(a, b, c));
}
#endif
template <class T>
inline T fma(T a, T b, T c) {
#if defined(_WIN32) && defined(__x86_64__)
  if (__builtin_cpu_supports("fma")) return processor_fma(a, b, c);
#endif
  return plain_fma(a, b, c);
}

inline f32 ldexp(f32 x, i32 n) { return __builtin_ldexpf(x, n); }
inline f64 ldexp(f64 x, i32 n) { return __builtin_ldexp(x, n); }
inline f32 nan(u32 code) { return reinterpret<f32>(code | 0x7FC00000U); }
inline f64 nan(u64 code) { return reinterpret<f64>(code | 0x7FF8000000000000ULL); }

constexpr f64 pi = 3.14159265358979323846;
constexpr f64 not_a_number = __builtin_nan("");

#define ANYGPU_FORMULA(Result, name, parameters, expression) \
  template <class T>                                         \
  inline Result name parameters {                            \
    return Result(expression);                               \
  }
ANYGPU_FORMULA(i32, isnan, (T x), __builtin_isnan(x) != 0)
ANYGPU_FORMULA(i32, isinf, (T x), __builtin_isinf(x) != 0)
ANYGPU_FORMULA(i32, isfinite, (T x), __builtin_isfinite(x) != 0)
ANYGPU_FORMULA(i32, isnormal, (T x), __builtin_isnormal(x) != 0)
ANYGPU_FORMULA(i32, signbit, (T x), top_bit(x))
ANYGPU_FORMULA(i32, islessgreater, (T x, T y), x<y || x> y)
ANYGPU_FORMULA(i32, isunordered, (T x, T y), isnan(x) || isnan(y))
ANYGPU_FORMULA(i32, isordered, (T x, T y), !isunordered(x, y))

ANYGPU_FORMULA(T, fmin, (T x, T y), y < x || isnan(x) ? y : x)
ANYGPU_FORMULA(T, fmax, (T x, T y), x < y || isnan(x) ? y : x)
ANYGPU_FORMULA(T, maxmag, (T x, T y), fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y))
ANYGPU_FORMULA(T, minmag, (T x, T y), fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y))
ANYGPU_FORMULA(T, acospi, (T x), acos(f64(x)) / pi)
ANYGPU_FORMULA(T, asinpi, (T x), asin(f64(x)) / pi)
ANYGPU_FORMULA(T, atanpi, (T x), atan(f64(x)) / pi)
ANYGPU_FORMULA(T, atan2pi, (T y, T x), atan2(f64(y), f64(x)) / pi)
ANYGPU_FORMULA(T, exp10, (T x), pow(T(10), x))
ANYGPU_FORMULA(T, pown, (T x, i32 n), pow(f64(x), f64(n)))
ANYGPU_FORMULA(T, recip, (T x), 1 / x)
ANYGPU_FORMULA(T, rsqrt, (T x), 1 / sqrt(x))
ANYGPU_FORMULA(T, degrees, (T x), T(180 / pi) * x)
ANYGPU_FORMULA(T, radians, (T x), T(pi / 180) * x)
ANYGPU_FORMULA(T, mix, (T x, T y, T share), x + (y - x) * share)
ANYGPU_FORMULA(T, step, (T edge, T x), x < edge ? 0 : 1)
ANYGPU_FORMULA(T, sign, (T x), x > 0 ? T(1) : x < 0 ? T(-1) : isnan(x) ? T(0) : x)
ANYGPU_FORMULA(i32, ilogb, (T x),
               x == 0        ? lowest<i32>()
               : isfinite(x) ? i32(logb(x))
                             : highest<i32>())

// A built-in that also stores through a pointer is two functions: its result, and what it stores.
ANYGPU_FORMULA(T, sincos, (T x), sin(x))
ANYGPU_FORMULA(T, sincos_stored, (T x), cos(x))
ANYGPU_FORMULA(T, modf, (T x), copysign(isinf(x) ? T(0) : x - trunc(x), x))
ANYGPU_FORMULA(T, modf_stored, (T x), trunc(x))
ANYGPU_FORMULA(T, fract, (T x),
               x == 0 || isinf(x) ? copysign(T(0), x) : min(x - floor(x), nextafter(T(1), T(0))))
ANYGPU_FORMULA(T, fract_stored, (T x), floor(x))
ANYGPU_FORMULA(i32, frexp_stored, (T x), x == 0 || !isfinite(x) ? 0 : ilogb(x) + 1)
ANYGPU_FORMULA(T, frexp, (T x), ldexp(x, -frexp_stored(x)))
ANYGPU_FORMULA(T, lgamma_r, (T x), lgamma(x))
ANYGPU_FORMULA(T, remquo, (T x, T y), remainder(x, y))
#undef ANYGPU_FORMULA

template <class T>
inline i32 lgamma_r_stored(T x) {
  if (x > 0) return 1;
  if (isnan(x) || x == floor(x)) return 0;
  return fmod(floor(x), T(2)) == 0 ? 1 : -1;
}

// OpenCL asks for seven bits of the quotient, where the C library promises three.
template <class T>
inline i32 remquo_stored(T x, T y) {
  if (isnan(remainder(x, y))) return 0;
  const f64 divisor = fabs(f64(y));
  const f64 rest = fmod(fabs(f64(x)), 128 * divisor);
  const i32 bits = i32(rint(rest / divisor - remainder(rest, divisor) / divisor)) & 127;
  return top_bit(x) == top_bit(y) ? bits : -bits;
}

template <class T>
inline T smoothstep(T low, T high, T x) {
  const T t = clamp((x - low) / (high - low), T(0), T(1));
  return t * t * (3 - 2 * t);
}

template <class T>
inline T powr(T x, T y) {
  const bool open = ((x == 0 || isinf(x)) && y == 0) || (x == 1 && isinf(y));
  return x < 0 || open || isunordered(x, y) ? T(not_a_number) : pow(fabs(x), y);
}

template <class T>
inline T rootn(T x, i32 n) {
  const bool odd = (n & 1) != 0;
  if (n == 0 || (x < 0 && !odd)) return T(not_a_number);
  const f64 size = fabs(f64(x));
  f64 root = pow(size, 1.0 / n);
  // 1 / n is rounded, which a large exponent magnifies; one step of Newton's method mends it.
  const f64 power = pow(root, f64(n));
  if (isnormal(power)) root += root * (size / power - 1) / n;
  return T(odd ? copysign(root, f64(x)) : root);
}

// The argument is reduced exactly before it meets pi, so that whole numbers give exact zeros.
template <class T>
inline T sinpi(T x) {
  const f64 turn = remainder(f64(x), 2.0);
  const f64 size = min(fabs(turn), 1 - fabs(turn));
  return size == 0 ? copysign(T(0), x) : T(copysign(sin(pi * size), turn));
}
template <class T>
inline T cospi(T x) {
  const f64 size = fabs(remainder(f64(x), 2.0));
  return T(size < 0.25 ? cos(pi * size) : sin(pi * (0.5 - size)));
}
template <class T>
inline T tanpi(T x) {
  return T(sinpi(f64(x)) / cospi(f64(x)));
}

}  // namespace
}  // namespace anygpu_host

#endif
