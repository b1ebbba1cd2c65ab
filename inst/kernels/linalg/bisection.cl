// Bisection on a number's bits, which ends at the last bit in as many turns as there are bits.
#include "matrix.cl"

#ifdef ANYGPU_REAL_IS_FLOAT
typedef int bits;
#define as_bits as_int
#define as_real as_float
#else
typedef long bits;
#define as_bits as_long
#define as_real as_double
#endif

// Sets `x` to the least number in (0, most] at which `is_enough`, an expression in `x`, holds.
#define BISECT(x, most, is_enough)                         \
  {                                                        \
    bits low = 0, high = as_bits(most);                    \
    for (int turn = 1; turn < 8 * sizeof(bits); ++turn) {  \
      const bits middle = high - (high - low) / 2;         \
      x = as_real(middle);                                 \
      const bool holds = is_enough;                        \
      high = holds ? middle : high;                        \
      low = holds ? low : middle;                          \
    }                                                      \
    x = as_real(high);                                     \
  }
