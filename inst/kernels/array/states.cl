// What a reduction or a scan carries along, for values of type T0. One of SUM, PRODUCT, RANGE and
// LARGEST is defined. Each gives nothing(), known(value, place), merge() and outcome().
//
// Missing values are left out and noted in `flags`. src/array/reduce.cpp reads a State.
typedef OF(type_, T0) value_t;
#define IS_WHOLE OF(IS_WHOLE_, T0)
#if IS_WHOLE
typedef long total_t;
#define GREATEST LONG_MAX
#else
typedef value_t total_t;
#define GREATEST INFINITY
#endif

// A scan needs no count. On an H100, cumsum()'s last launch takes a sixth less time without it.
#if defined(IS_SCAN) && !defined(PRODUCT)
#define COUNTS 0
typedef int count_t;
#else
#define COUNTS 1
typedef long count_t;
#endif

typedef struct {
  total_t a, b;
  count_t n;
  int flags;
} State;

#define SAW_NAN 1
#define SAW_NA 2

INLINE State state(total_t a, total_t b, count_t n, int flags) {
  const State made = {a, b, n, flags};
  return made;
}

#if defined(SUM)
// a + b is the sum of n values: b gathers what rounding took from a. The second outcome is the
// mean.
INLINE State nothing(void) { return state(0, 0, 0, 0); }
INLINE State known(value_t value, long place) { return state(value, -(total_t)0, 1, 0); }
INLINE State merge(State x, State y) {
  const total_t sum = x.a + y.a, from_y = sum - x.a;
  const total_t lost = (x.a - (sum - from_y)) + (y.a - from_y);
  return state(sum, IS_WHOLE ? 0 : x.b + (y.b + lost), COUNTS * (x.n + y.n), x.flags | y.flags);
}
INLINE total_t outcome(State x, int second) {
#if IS_WHOLE
  return x.a;
#else
  if (!COUNTS || !second) return isfinite(x.a) ? x.a + x.b : x.a;
  const total_t n = (total_t)x.n, mean = x.a / n;
  return isfinite(mean) ? mean + (fma(-mean, n, x.a) + x.b) / n : mean;
#endif
}

#elif defined(PRODUCT) && OF(IS_COMPLEX_, T0)
// As for real numbers below, with the larger part of a near 1.
INLINE State nothing(void) { return state((double2)(1, 0), 0, 0, 0); }
// Oclgrind misreads a scalar exponent beside a vector.
INLINE double2 shifted(double2 a, int exponent) { return ldexp(a, (int2)exponent); }
INLINE State scaled(double2 a, double2 b, long n, int flags) {
  const double size = fmax(fabs(a.x), fabs(a.y));
  const int exponent = isfinite(size) && size != 0 ? ilogb(size) : 0;
  return state(shifted(a, -exponent), shifted(b, -exponent), n + exponent, flags);
}
INLINE State known(value_t value, long place) { return scaled(value, 0, 0, 0); }
INLINE State merge(State x, State y) {
  const double2 real = x.a.xx, imaginary = x.a.yy, turned = turn(y.a);
  const double2 p = real * y.a, q = imaginary * turned, product = p + q, from_q = product - p;
  const double2 lost = (p - (product - from_q)) + (q - from_q) + fma(real, y.a, -p) +
                       fma(imaginary, turned, -q);
  return scaled(product, lost + (plain_product(x.a, y.b) + plain_product(x.b, y.a)), x.n + y.n,
                x.flags | y.flags);
}
INLINE total_t outcome(State x, int second) {
  const int is_finite = isfinite(x.a.x) && isfinite(x.a.y);
  return is_finite ? shifted(x.a + x.b, (int)clamp(x.n, -4000L, 4000L)) : x.a;
}

#elif defined(PRODUCT)
// The product is (a + b) * 2^n with a near 1, so that no part of it overflows where the whole
// won't.
INLINE State nothing(void) { return state(0.5f, 0, 1, 0); }
INLINE State known(value_t value, long place) {
  int exponent = 0;
  const total_t fraction = frexp(value, &exponent);
  return state(fraction, 0, isfinite(value) ? exponent : 0, 0);
}
INLINE State merge(State x, State y) {
  const total_t product = x.a * y.a;
  const total_t lost = fma(x.a, y.a, -product) + (x.a * y.b + x.b * y.a);
  const int is_small = fabs(product) < 0.5f;
  const total_t scale = is_small ? 2 : 1;
  return state(product * scale, lost * scale, x.n + y.n - is_small, x.flags | y.flags);
}
INLINE total_t outcome(State x, int second) {
  return isfinite(x.a) && x.a != 0 ? ldexp(x.a + x.b, (int)clamp(x.n, -4000L, 4000L)) : x.a;
}

#elif defined(RANGE)
// a is the least of n values, and b the greatest, which is the second outcome.
INLINE State nothing(void) { return state(GREATEST, -GREATEST, 0, 0); }
INLINE State known(value_t value, long place) { return state(value, value, 1, 0); }
INLINE State merge(State x, State y) {
  return state(y.a < x.a ? y.a : x.a, y.b > x.b ? y.b : x.b, COUNTS * (x.n + y.n), x.flags | y.flags);
}
INLINE total_t outcome(State x, int second) { return second ? x.b : x.a; }

#elif defined(LARGEST)
// a is the greatest value, and n its first place counted from 1, or 0 for none.
INLINE State nothing(void) { return state(-GREATEST, 0, 0, 0); }
INLINE State known(value_t value, long place) { return state(value, 0, place + 1, 0); }
INLINE State merge(State x, State y) {
  const int takes_y = y.a > x.a || x.n == 0 || (y.a == x.a && y.n != 0 && y.n < x.n);
  return state(takes_y ? y.a : x.a, 0, takes_y ? y.n : x.n, x.flags | y.flags);
}
INLINE total_t outcome(State x, int second) { return x.a; }
#endif

INLINE State with_value(State x, value_t value, long place) {
  if (!OF(missing_, T0)(value)) return merge(x, known(value, place));
  x.flags |= OF(is_na_, T0)(value) ? SAW_NA : SAW_NAN;
  return x;
}

// The outcome as a value of an array. NA outranks NaN, and a whole number that won't fit is NA.
INLINE value_t value_of(State x, int second, int skips_missing) {
  const total_t result = outcome(x, second);
  const int flags = skips_missing ? 0 : x.flags;
#if IS_WHOLE
  return flags != 0 || result > INT_MAX || result < -INT_MAX ? NA_i : (int)result;
#else
  return (flags & SAW_NA) != 0 ? OF(NA_, T0) : flags != 0 ? (value_t)NAN : result;
#endif
}
