// OpenCL's integer built-ins, on scalars, and its atomics.
#ifndef ANYGPU_HOST_INTEGER_H
#define ANYGPU_HOST_INTEGER_H

#include "operators.h"

namespace anygpu_host {
namespace {

template <class T>
ANYGPU_INLINE T min(T a, T b) {
  return b < a ? b : a;
}
template <class T>
ANYGPU_INLINE T max(T a, T b) {
  return a < b ? b : a;
}
template <class T>
ANYGPU_INLINE T clamp(T x, T low, T high) {
  return min(x > low ? x : low, high);  // NaN gives `low`, as through fmax()
}

template <class T>
ANYGPU_INLINE bool is_negative(T a) {
  return Traits<T>::is_signed && top_bit(a);
}

template <class T>
inline Unsigned<T> abs(T a) {
  return Unsigned<T>(is_negative(a) ? negate(a) : a);
}
template <class T>
inline Unsigned<T> abs_diff(T a, T b) {
  return Unsigned<T>(subtract(max(a, b), min(a, b)));
}

template <class T>
inline T add_sat(T a, T b) {
  T sum;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  return is_negative(b) ? lowest<T>() : highest<T>();
}
template <class T>
inline T sub_sat(T a, T b) {
  T difference;
  if (!__builtin_sub_overflow(a, b, &difference)) return difference;
  return is_negative(b) ? highest<T>() : lowest<T>();
}

template <class T>
inline T hadd(T a, T b) {
  return T((a >> 1) + (b >> 1) + (a & b & 1));
}
template <class T>
inline T rhadd(T a, T b) {
  return T((a >> 1) + (b >> 1) + ((a | b) & 1));
}

template <class T>
inline T clz(T a) {
  return T(a == 0 ? Traits<T>::bits : __builtin_clzll(Unsigned<T>(a)) - (64 - Traits<T>::bits));
}
template <class T>
inline T ctz(T a) {
  return T(a == 0 ? Traits<T>::bits : __builtin_ctzll(Unsigned<T>(a)));
}
template <class T>
inline T popcount(T a) {
  return T(__builtin_popcountll(Unsigned<T>(a)));
}

template <class T>
inline T rotate(T a, T by) {
  using U = Unsigned<T>;
  return T(shift_left(U(a), U(by)) | shift_right(U(a), negate(U(by))));
}

template <class T>
inline T mul_hi(T a, T b) {
  return T((u64(a) * u64(b)) >> Traits<T>::bits);
}
template <>
inline u64 mul_hi(u64 a, u64 b) {
  const u64 low = 0xFFFFFFFF;
  const u64 first = (a >> 32) * (b & low) + (((a & low) * (b & low)) >> 32);
  const u64 second = (a & low) * (b >> 32) + (first & low);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}
template <>
inline i64 mul_hi(i64 a, i64 b) {
  return i64(mul_hi(u64(a), u64(b)) - (a < 0 ? u64(b) : 0) - (b < 0 ? u64(a) : 0));
}

template <class T>
inline T mad_hi(T a, T b, T c) {
  return add(mul_hi(a, b), c);
}

// The exact result is worked out in two words, and fits if the high one only extends the sign.
template <class T>
inline T mad_sat(T a, T b, T c) {
  const T low = add(multiply(a, b), c);
  const T carry = Unsigned<T>(low) < Unsigned<T>(c);
  const T high = add(add(mul_hi(a, b), mask<T>(is_negative(c))), carry);
  if (high == mask<T>(is_negative(low))) return low;
  return is_negative(high) ? lowest<T>() : highest<T>();
}

template <class T>
ANYGPU_INLINE T mad(T a, T b, T c) {
  return add(multiply(a, b), c);
}

template <class Wide, class T>
inline Wide upsample(T high, Unsigned<T> low) {
  return Wide(u64(high) << Traits<T>::bits | low);
}

// Atomics are ordered, so that a lock built from them protects plain memory on any processor.
#define ANYGPU_ATOMIC(name, builtin)                                       \
  template <class T>                                                       \
  inline T name(Ptr target, T value) {                                     \
    return builtin(reinterpret_cast<T*>(target), value, __ATOMIC_SEQ_CST); \
  }
ANYGPU_ATOMIC(atomic_add, __atomic_fetch_add)
ANYGPU_ATOMIC(atomic_sub, __atomic_fetch_sub)
ANYGPU_ATOMIC(atomic_and, __atomic_fetch_and)
ANYGPU_ATOMIC(atomic_or, __atomic_fetch_or)
ANYGPU_ATOMIC(atomic_xor, __atomic_fetch_xor)
ANYGPU_ATOMIC(atomic_xchg, __atomic_exchange_n)
#undef ANYGPU_ATOMIC

template <>
inline f32 atomic_xchg(Ptr target, f32 value) {
  return reinterpret<f32>(atomic_xchg(target, reinterpret<u32>(value)));
}

template <class T>
inline T atomic_cmpxchg(Ptr target, T expected, T value) {
  __atomic_compare_exchange_n(reinterpret_cast<T*>(target), &expected, value, false,
                              __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  return expected;
}

template <class T, T (*combine)(T, T)>
inline T atomic_update(Ptr target, T value) {
  for (T old = __atomic_load_n(reinterpret_cast<T*>(target), __ATOMIC_RELAXED);;) {
    const T found = atomic_cmpxchg(target, old, combine(old, value));
    if (found == old) return old;
    old = found;
  }
}
template <class T>
inline T atomic_min(Ptr target, T value) {
  return atomic_update<T, min<T>>(target, value);
}
template <class T>
inline T atomic_max(Ptr target, T value) {
  return atomic_update<T, max<T>>(target, value);
}

inline void fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

}  // namespace
}  // namespace anygpu_host

#endif
