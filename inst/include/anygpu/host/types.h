// OpenCL's values as translated kernels hold them, and their way to and from memory.
#ifndef ANYGPU_HOST_TYPES_H
#define ANYGPU_HOST_TYPES_H

#define ANYGPU_UNUSED __attribute__((unused))
#define ANYGPU_INLINE inline __attribute__((always_inline))

namespace anygpu_host {
namespace {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using f32 = float;
using f64 = double;

// Every pointer counts in bytes: the translator has worked out all sizes and offsets.
using Ptr = char*;

// `Wrapping` is the type in which arithmetic wraps around, with no promotion to int.
template <class T>
struct Traits;

#define ANYGPU_TRAITS(T, U, W, floating)          \
  template <>                                     \
  struct Traits<T> {                              \
    using Unsigned = U;                           \
    using Wrapping = W;                           \
    static constexpr int bits = 8 * sizeof(T);    \
    static constexpr bool is_signed = T(-1) < 1;  \
    static constexpr bool is_floating = floating; \
  };
ANYGPU_TRAITS(i8, u8, u32, false)
ANYGPU_TRAITS(u8, u8, u32, false)
ANYGPU_TRAITS(i16, u16, u32, false)
ANYGPU_TRAITS(u16, u16, u32, false)
ANYGPU_TRAITS(i32, u32, u32, false)
ANYGPU_TRAITS(u32, u32, u32, false)
ANYGPU_TRAITS(i64, u64, u64, false)
ANYGPU_TRAITS(u64, u64, u64, false)
ANYGPU_TRAITS(f32, u32, f32, true)
ANYGPU_TRAITS(f64, u64, f64, true)
#undef ANYGPU_TRAITS

template <class T>
using Unsigned = typename Traits<T>::Unsigned;
template <class T>
using Wrapping = typename Traits<T>::Wrapping;

// The limits of an integer type.
template <class T>
constexpr T highest() {
  return T(~0ULL >> (64 - Traits<T>::bits + Traits<T>::is_signed));
}
template <class T>
constexpr T lowest() {
  return T(~highest<T>());
}

// The lanes' numbers are part of the type, so that any function can expand over them.
template <class T, int... I>
struct Vec {
  T s[sizeof...(I) == 3 ? 4 : sizeof...(I)];
};
template <class T>
using V2 = Vec<T, 0, 1>;
template <class T>
using V3 = Vec<T, 0, 1, 2>;
template <class T>
using V4 = Vec<T, 0, 1, 2, 3>;
template <class T>
using V8 = Vec<T, 0, 1, 2, 3, 4, 5, 6, 7>;
template <class T>
using V16 = Vec<T, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>;

// A struct, a union or an array.
template <u64 Size>
struct Block {
  u8 bytes[Size];
};

// Memory seen through a Cell may have any alignment, and may have been written as any type.
template <class T>
struct __attribute__((packed, may_alias)) Cell {
  T value;
};

ANYGPU_INLINE Ptr address(const void* object) {
  return static_cast<Ptr>(const_cast<void*>(object));
}
ANYGPU_INLINE Ptr advance(Ptr pointer, i64 count, i64 size) { return pointer + count * size; }

template <class T>
ANYGPU_INLINE T load(Ptr from) {
  return reinterpret_cast<const Cell<T>*>(from)->value;
}
template <class T>
ANYGPU_INLINE void store(Ptr to, T value) {
  reinterpret_cast<Cell<T>*>(to)->value = value;
}
template <class T>
ANYGPU_INLINE T load_volatile(Ptr from) {
  return reinterpret_cast<const volatile Cell<T>*>(from)->value;
}
template <class T>
ANYGPU_INLINE void store_volatile(Ptr to, T value) {
  reinterpret_cast<volatile Cell<T>*>(to)->value = value;
}

template <class To, class From>
ANYGPU_INLINE To reinterpret(From value) {
  static_assert(sizeof(To) == sizeof(From), "the sizes must agree");
  To result;
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
}

ANYGPU_INLINE u64 to_number(Ptr pointer) { return reinterpret_cast<__UINTPTR_TYPE__>(pointer); }
ANYGPU_INLINE Ptr to_pointer(u64 number) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel asked for it.
  return reinterpret_cast<Ptr>(static_cast<__UINTPTR_TYPE__>(number));
}

}  // namespace
}  // namespace anygpu_host

#endif
