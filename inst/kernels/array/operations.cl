// What the formulas of src/array/operations.cpp call. A name ends in the letter of its type: i for
// integer and logical, f for float, d for double, z for complex, and x for a place in an array.
#include <anygpu.cl>

// R rounds after each operation.
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
// For a loop of costly loads. On AVX-512, PoCL's own choice of 4 takes three times as long.
#define IN_VECTORS _Pragma("clang loop vectorize_width(16)")
#define JOIN(a, b) a##b
// OF(type_, T0) is type_d where T0 is d.
#define OF(name, letter) JOIN(name, letter)

#if HAS_LONG_INDEX
typedef long type_x;
typedef ulong unsigned_x;
#else
typedef int type_x;
typedef uint unsigned_x;
#endif
typedef long stored_x;
#define NA_x (-1)
#define missing_x(a) ((a) < 0)

typedef int type_i;
typedef int stored_i;
#define NA_i NA_INTEGER
#define IS_WHOLE_i 1
#define missing_i(a) ((a) == NA_i)
#define is_na_i missing_i
#define is_true(a) ((a) != 0 && (a) != NA_i)

#define KNOWN(t, value) (missing_##t(a) || missing_##t(b) ? NA_i : (value))
#define CHOOSE(t) (missing_i(a) ? NA_##t : a != 0 ? b : c)
#define PREFER(t, b_is_better) (missing_##t(a) || (!missing_##t(b) && (b_is_better)) ? b : a)
#define PLACE_OF(a, b) (a >= 1 && a < 0x1p62f && (long)a <= b ? (long)a - 1 : -1)

INLINE int narrow(int a, int b, long exact) {
  return KNOWN(i, exact > INT_MAX || exact < -INT_MAX ? NA_i : (int)exact);
}

// The divisor is never 0 or the dividend NA, even in a result that is not used: a CPU would trap.
INLINE int quotient_i(int a, int b) {
  const int dividend = missing_i(a) ? 0 : a, divisor = b == 0 ? 1 : b;
  const int rest = dividend % divisor;
  return b == 0 ? NA_i : KNOWN(i, dividend / divisor - (rest != 0 && (rest < 0) != (b < 0)));
}

INLINE int modulo_i(int a, int b) {
  const int rest = (missing_i(a) ? 0 : a) % (b == 0 ? 1 : b);
  return b == 0 ? NA_i : KNOWN(i, rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest);
}

typedef float type_f;
typedef float stored_f;
#define NA_f NA_FLOAT
#define PI_f M_PI_F
#define EPSILON_f FLT_EPSILON
#define DIGITS_f FLT_DIG
#define DECADES_f FLT_MAX_10_EXP
#define IS_WHOLE_f 0
#define is_na_f is_na_float
#define missing_f(a) (isnan(a) != 0)
#define log_f log
#define LETTER f
#include "floating.cl"
#undef LETTER

#ifdef cl_khr_fp64
typedef double type_d;
typedef double stored_d;
#define NA_d NA_DOUBLE
#define PI_d M_PI
#define EPSILON_d DBL_EPSILON
#define DIGITS_d DBL_DIG
#define DECADES_d DBL_MAX_10_EXP
#define IS_WHOLE_d 0
#define is_na_d is_na_double
#define missing_d(a) (isnan(a) != 0)

#if IS_CPU
// PoCL's own is three times as slow as R's. With a = m * 2^e for m within a factor of sqrt(2) of 1,
// and s = (m - 1) / (m + 1), log(m) is 2 * (s + s^3 / 3 + s^5 / 5 + ...).
INLINE double log_d(double a) {
  const int is_tiny = a < DBL_MIN;
  const long bits = as_long(is_tiny ? a * 0x1p54 : a);
  const int shift = (int)((bits - as_long(M_SQRT1_2)) >> 52), e = shift - 54 * is_tiny;
  const double f = as_double(bits - (long)((ulong)shift << 52)) - 1, s = f / (2 + f), w = s * s;
  // One chain: the compiler would pair up two, and then not vectorize the loop over elements.
  double rest = 0;
#pragma unroll
  for (int odd = 21; odd >= 3; odd -= 2) rest = w * (2.0 / odd + rest);
  // 2 * s is f - s * f, which leaves the exact f as the largest term.
  const double result = e * M_LN2 + (f - s * (f - rest));
  return a > 0 && a < INFINITY ? result : a == 0 ? -INFINITY : a < 0 ? NAN : a;
}
#else
#define log_d log
#endif

#define LETTER d
#include "floating.cl"
#undef LETTER

#include "complex.cl"
#endif
