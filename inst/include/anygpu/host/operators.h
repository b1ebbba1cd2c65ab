// OpenCL's operators on scalars. None has undefined behaviour, whatever its operands.
#ifndef ANYGPU_HOST_OPERATORS_H
#define ANYGPU_HOST_OPERATORS_H

#include "types.h"

namespace anygpu_host {
namespace {

#define ANYGPU_BINARY(Result, name, expression) \
  template <class T>                            \
  ANYGPU_INLINE Result name(T a, T b) {         \
    return Result(expression);                  \
  }
ANYGPU_BINARY(T, add, Wrapping<T>(a) + Wrapping<T>(b))
ANYGPU_BINARY(T, subtract, Wrapping<T>(a) - Wrapping<T>(b))
ANYGPU_BINARY(T, multiply, Wrapping<T>(a) * Wrapping<T>(b))
ANYGPU_BINARY(T, bit_and, (a & b))
ANYGPU_BINARY(T, bit_or, a | b)
ANYGPU_BINARY(T, bit_xor, a ^ b)
ANYGPU_BINARY(T, shift_left, Wrapping<T>(a) << (b & (Traits<T>::bits - 1)))
ANYGPU_BINARY(T, shift_right, a >> (b & (Traits<T>::bits - 1)))
ANYGPU_BINARY(i32, isequal, a == b)
ANYGPU_BINARY(i32, isnotequal, a != b)
ANYGPU_BINARY(i32, isless, a < b)
ANYGPU_BINARY(i32, islessequal, a <= b)
ANYGPU_BINARY(i32, isgreater, a > b)
ANYGPU_BINARY(i32, isgreaterequal, a >= b)
ANYGPU_BINARY(i32, both, a != 0 && b != 0)
ANYGPU_BINARY(i32, either, a != 0 || b != 0)
#undef ANYGPU_BINARY

template <class T>
ANYGPU_INLINE T negate(T a) {
  return T(-Wrapping<T>(a));
}

// OpenCL leaves the result of an integer division by zero open, but forbids a trap.
template <class T>
ANYGPU_INLINE T divide(T a, T b) {
  if (Traits<T>::is_floating) return T(a / b);
  if (b == 0) return 0;
  return Traits<T>::is_signed && b == T(-1) ? negate(a) : T(a / b);
}
template <class T>
ANYGPU_INLINE T modulo(T a, T b) {
  return b == 0 || (Traits<T>::is_signed && b == T(-1)) ? T(0) : T(a % b);
}

// A lane of a vector comparison, from the scalar one.
template <class T>
ANYGPU_INLINE T mask(i32 truth) {
  return T(-truth);
}

template <class T>
ANYGPU_INLINE bool top_bit(T a) {
  return (reinterpret<Unsigned<T>>(a) >> (Traits<T>::bits - 1)) != 0;
}

template <class T, class Mask>
ANYGPU_INLINE T select_lane(T no, T yes, Mask which) {
  return top_bit(which) ? yes : no;
}
template <class T>
ANYGPU_INLINE T select_scalar(T no, T yes, i32 which) {
  return which != 0 ? yes : no;
}

template <class T>
inline T bitselect(T a, T b, T which) {
  using U = Unsigned<T>;
  const U bits = reinterpret<U>(which);
  return reinterpret<T>(U((reinterpret<U>(a) & ~bits) | (reinterpret<U>(b) & bits)));
}

}  // namespace
}  // namespace anygpu_host

#endif
