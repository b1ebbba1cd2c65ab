// Work on whole vectors: lane by lane, across lanes, and the geometric built-ins.
#ifndef ANYGPU_HOST_VECTORS_H
#define ANYGPU_HOST_VECTORS_H

#include "floating.h"

namespace anygpu_host {
namespace {

// Lanes<f32(f32, i32)>::of<ldexp>(x, n) applies a scalar function to every lane.
template <class Signature>
struct Lanes;

template <class R, class... A>
struct Lanes<R(A...)> {
  template <R (*function)(A...), int... I>
  static ANYGPU_INLINE Vec<R, I...> of(Vec<A, I...>... operands) {
    return {{lane<function, I>(operands...)...}};
  }
  template <R (*function)(A...), int Lane, class... V>
  static ANYGPU_INLINE R lane(const V&... operands) {
    return function(operands.s[Lane]...);
  }
};

// A function's `shape` parameter only gives the type of its result.
template <class T, int... I>
ANYGPU_INLINE Vec<T, I...> splat(Vec<T, I...> /*shape*/, T value) {
  return {{(static_cast<void>(I), value)...}};
}

template <class Result, int... Lane, class V>
ANYGPU_INLINE Result swizzle(V vector) {
  return {{vector.s[Lane]...}};
}

// Only the lanes are read: a 3-vector has no padding here.
template <class T, int... I>
ANYGPU_INLINE Vec<T, I...> load_lanes(Vec<T, I...> /*shape*/, Ptr from) {
  return {{load<T>(from + I * sizeof(T))...}};
}

template <class T, int... I, class U, int... J>
inline Vec<T, J...> shuffle(Vec<T, I...> a, Vec<U, J...> which) {
  return {{a.s[which.s[J] % sizeof...(I)]...}};
}
template <class T, int... I, class U, int... J>
inline Vec<T, J...> shuffle2(Vec<T, I...> a, Vec<T, I...> b, Vec<U, J...> which) {
  return {{((which.s[J] & sizeof...(I)) != 0 ? b : a).s[which.s[J] % sizeof...(I)]...}};
}

template <class T>
ANYGPU_INLINE T total(T last) {
  return last;
}
template <class T, class... Rest>
ANYGPU_INLINE T total(T first, T second, Rest... rest) {
  return total(first + second, rest...);
}

template <class T>
inline i32 any(T a) {
  return top_bit(a);
}
template <class T, int... I>
inline i32 any(Vec<T, I...> a) {
  return total(any(a.s[I])...) != 0;
}
template <class T>
inline i32 all(T a) {
  return top_bit(a);
}
template <class T, int... I>
inline i32 all(Vec<T, I...> a) {
  return total(all(a.s[I])...) == sizeof...(I);
}

template <class T>
ANYGPU_INLINE T dot(T a, T b) {
  return a * b;
}
template <class T, int... I>
ANYGPU_INLINE T dot(Vec<T, I...> a, Vec<T, I...> b) {
  return total(a.s[I] * b.s[I]...);
}

template <class T, int... I>
inline Vec<T, I...> cross(Vec<T, I...> a, Vec<T, I...> b) {
  return {{a.s[1] * b.s[2] - a.s[2] * b.s[1], a.s[2] * b.s[0] - a.s[0] * b.s[2],
           a.s[0] * b.s[1] - a.s[1] * b.s[0], 0}};
}

// 1, or the power of two that keeps a sum of squares from overflowing or losing digits.
template <class T>
ANYGPU_INLINE T rescaling(T squares) {
  const T large = T(sizeof(T) == 4 ? 1.2379400392853803e27 : 4.149515568880993e180);  // 2^90, 2^600
  const T least = T(sizeof(T) == 4 ? 1e-30 : 1e-290);
  return squares < least ? large : isinf(squares) ? 1 / large : 1;
}

template <class T>
inline T length(T a) {
  return fabs(a);
}
template <class T, int... I>
inline T length(Vec<T, I...> a) {
  const T squares = dot(a, a);
  const T scale = rescaling(squares);
  if (scale == 1) return sqrt(squares);
  a = {{a.s[I] * scale...}};
  return sqrt(dot(a, a)) / scale;
}

template <class T>
inline T distance(T a, T b) {
  return fabs(a - b);
}
template <class T, int... I>
inline T distance(Vec<T, I...> a, Vec<T, I...> b) {
  return length(Vec<T, I...>{{a.s[I] - b.s[I]...}});
}

template <class T>
inline T normalize(T a) {
  return isnan(a) ? a : sign(a);
}
template <class T, int... I>
inline Vec<T, I...> normalize(Vec<T, I...> a) {
  const T scale = rescaling(dot(a, a));
  if (scale != 1) {
    a = {{a.s[I] * scale...}};
    if (dot(a, a) == 0) return a;
    if (isinf(dot(a, a))) a = {{copysign(T(isinf(a.s[I])), a.s[I])...}};
  }
  const T size = sqrt(dot(a, a));
  return {{a.s[I] / size...}};
}

}  // namespace
}  // namespace anygpu_host

#endif
