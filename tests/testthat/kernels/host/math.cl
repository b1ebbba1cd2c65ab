// The math, common and relational built-ins.
#include "slots.h"

#define MATH(T)                                                                          \
  kernel void circular_##T(global T *out, global const T *in) {                          \
    T x = IN(0), y = IN(1), unit = x / 4, c;                                             \
    OUT(0) = sin(x), OUT(1) = cos(x), OUT(2) = tan(unit), OUT(3) = asin(unit);           \
    OUT(4) = acos(unit), OUT(5) = atan(x), OUT(6) = atan2(x, y), OUT(7) = sinpi(x);      \
    OUT(8) = cospi(x), OUT(9) = tanpi(x / 9), OUT(10) = asinpi(unit) + 2 * acospi(unit); \
    OUT(11) = atanpi(x) + atan2pi(y, x), OUT(12) = sincos(x, &c), OUT(12) += 2 * c;      \
    OUT(13) = sinh(x) + 2 * cosh(y), OUT(14) = tanh(x) + atanh(unit);                    \
    OUT(15) = asinh(x) + acosh(1 + fabs(y));                                             \
  }                                                                                      \
  kernel void powers_##T(global T *out, global const T *in) {                            \
    T x = IN(0), y = IN(1), size = fabs(x);                                              \
    int sign;                                                                            \
    OUT(0) = exp(x) + expm1(y), OUT(1) = exp2(x), OUT(2) = exp10(x);                     \
    OUT(3) = log(size) + log1p(size), OUT(4) = log2(size) + log10(size);                 \
    OUT(5) = pow(size, y), OUT(6) = pown(x, ID % 7 - 3), OUT(7) = powr(size, y);         \
    OUT(8) = rootn(x, 3) + rootn(size, -2), OUT(9) = sqrt(size) + rsqrt(size);           \
    OUT(10) = cbrt(x) + hypot(x, y), OUT(11) = erf(x) + 2 * erfc(y);                     \
    OUT(12) = tgamma(size), OUT(13) = lgamma(size), OUT(14) = lgamma_r(size, &sign);     \
    OUT(15) = size;                                                                      \
  }                                                                                      \
  kernel void rounding_##T(global T *out, global const T *in) {                          \
    T x = IN(0), y = IN(1), halves = floor(x * 2) / 2, whole;                            \
    int n;                                                                               \
    OUT(0) = ceil(x) + 10 * trunc(x), OUT(1) = round(halves) + 10 * rint(halves);        \
    OUT(2) = fmod(x, y), OUT(3) = remainder(x, y);                                       \
    OUT(4) = remquo(x, y, &n), OUT(4) += n % 8;                                          \
    OUT(5) = fract(x, &whole), OUT(5) += 2 * whole;                                      \
    OUT(6) = modf(x, &whole), OUT(6) += 2 * whole;                                       \
    OUT(7) = frexp(x, &n), OUT(7) += 2 * n;                                              \
    OUT(8) = ldexp(x, ID % 9) + ilogb(x) + logb(y), OUT(9) = copysign(x, y) + fdim(x, y); \
    OUT(10) = maxmag(x, y) + 2 * minmag(x, y), OUT(11) = fma(x, y, x) + mad(y, y, x);    \
    OUT(12) = fmax(x, (T)NAN) + fmin((T)NAN, y) + fmax(x, y), OUT(13) = nextafter(x, y) > x; \
    OUT(14) = degrees(x) + radians(y), OUT(15) = sign(x) + 2 * step(x, y);               \
  }                                                                                      \
  kernel void by_lane_##T(global T *out, global const T *in) {                           \
    T##2 a = vload2(ID, in), b = vload2(ID + 256, in), whole;                            \
    int2 n;                                                                              \
    vstore2(clamp(a, (T)-1, (T)2) + max(a, b) + min(a, (T)0), 0, &OUT(0));               \
    vstore2(mix(a, b, (T)0.25) + mix(a, b, b.yx), 1, &OUT(0));                           \
    vstore2(step((T)0, a) + fmax(b, (T)1) + ldexp(a, 2), 2, &OUT(0));                    \
    vstore2(fract(a, &whole) + frexp(b, &n), 3, &OUT(0));                                \
    vstore2(whole + convert_##T##2(n), 4, &OUT(0));                                      \
    T##2 odd = (T##2)(ID & 1 ? NAN : a.x, ID & 2 ? INFINITY : 0);                        \
    vstore2(convert_##T##2(isnan(odd) + 2 * isinf(odd) + 4 * isnormal(odd) +             \
                           8 * isfinite(odd) + 16 * signbit(a)), 5, &OUT(0));            \
    vstore2(convert_##T##2(isordered(odd, a) + 2 * islessgreater(odd, a) +               \
                           4 * isnotequal(odd, a) + 8 * isgreater(a, b)), 6, &OUT(0));   \
    OUT(14) = isnan(odd.x) + 2 * isinf(-odd.y) + 4 * signbit(a.x);                       \
    OUT(15) = isunordered(odd.x, a.x) + 2 * islessequal(a.x, b.x);                       \
  }
MATH(float)
MATH(double)

// A device may give these only a few digits, so they are scaled to below the tolerance.
kernel void fast_forms(global float *out, global const float *in) {
  float x = IN(0), size = fabs(x) + 1;
  float4 v = vload4(ID, in);
  OUT(0) = (native_sin(x) + native_cos(x) + half_exp(x / 4) + native_log(size)) / 100;
  OUT(1) = (native_divide(x, size) + half_recip(size) + native_powr(size, 0.5f)) / 100;
  OUT(2) = (native_sqrt(size) + half_rsqrt(size) + fast_length(v) + fast_normalize(v).x) / 100;
  OUT(3) = isnan(nan(3u)) + fast_distance(v.xy, v.zw) / 100;
}

// Every pair of these. A result that is not finite, or is a zero, becomes a code for what it is.
constant double edges[16] = {0.0, -0.0, 1,   -1,  2,        -2,        0.5, -0.5,
                             3,   -3,   2.5, -2.5, 1e308 * 10, -1e308 * 10, 7};
static double coded(double x) {
  return isnan(x) ? 1000 : isinf(x) ? copysign(2000.0, x) : x == 0 ? copysign(3000.0, x) : x;
}

kernel void edge_cases(global double *out, global const double *in) {
  double x = ID % 16 == 15 ? NAN : edges[ID % 16], y = ID / 16 == 15 ? NAN : edges[ID / 16], whole;
  int n = ID / 16 - 8, exponent;
  OUT(0) = coded(powr(x, y)), OUT(1) = coded(pown(x, n)), OUT(2) = coded(rootn(x, n));
  // Drivers differ in the signs of these zeros.
  OUT(3) = coded(sinpi(x) + 0.0), OUT(4) = coded(cospi(x) + 0.0), OUT(5) = coded(tanpi(x) + 0.0);
  OUT(6) = coded(fabs(fract(x, &whole))), OUT(7) = coded(modf(x, &whole));
  OUT(8) = coded(frexp(x, &exponent)), OUT(9) = coded(sign(x) + 0.0);
  OUT(10) = coded(fabs(fmax(x, y))), OUT(11) = coded(fabs(minmag(x, y)));
  OUT(12) = coded(atan2pi(x, y)), OUT(13) = coded(rsqrt(x));
  OUT(14) = coded(length((double2)(x, 0))), OUT(15) = convert_int_sat(isnan(x) ? 0 : x);
}
