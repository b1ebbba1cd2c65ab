// The one header that translated kernels include: work-items, and their calls into anygpu.
// It is C++14, and needs no C++ standard header. All in it has internal linkage, so libraries that
// were built with different versions can be loaded together.
#ifndef ANYGPU_HOST_KERNEL_H
#define ANYGPU_HOST_KERNEL_H

// A product and a sum are never fused, so that results are the same on every processor.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__FP_FAST_FMA) || defined(__FP_FAST_FMAF)
#pragma GCC optimize("fp-contract=off")
#endif

// Clang unrolls short loops unasked, and warns if asked for one that it can't.
#if defined(__clang__)
#define ANYGPU_UNROLL
#else
#define ANYGPU_UNROLL _Pragma("GCC unroll 16")
#endif

// On Windows, one dllexport would stop the linker from exporting the rest of a package.
#if defined(_WIN32)
#define ANYGPU_EXPORT
#else
#define ANYGPU_EXPORT __attribute__((visibility("default")))
#endif

#include "abi.h"
#include "conversions.h"
#include "vectors.h"

namespace anygpu_host {
namespace {

struct Triple {
  u64 x, y, z;

  ANYGPU_INLINE u64 at(u32 d, u64 otherwise) const {
    return d == 0 ? x : d == 1 ? y : d == 2 ? z : otherwise;
  }
};

ANYGPU_INLINE Triple triple(const size_t* sizes) { return {sizes[0], sizes[1], sizes[2]}; }

// A kernel's stores may alias anything that is shared, so what it reads often is copied here.
struct Item {
  const anygpu_host_work* work;
  Ptr local_memory;
  Triple global_size, group_id, first, size, id;
  i32 fuel;  // turns of any loop that are left before the next poll
};

ANYGPU_INLINE u32 get_work_dim(const Item& it) { return it.work->dimensions; }
ANYGPU_INLINE u64 get_global_size(const Item& it, u32 d) { return it.global_size.at(d, 1); }
ANYGPU_INLINE u64 get_local_size(const Item& it, u32 d) { return it.size.at(d, 1); }
ANYGPU_INLINE u64 get_local_id(const Item& it, u32 d) { return it.id.at(d, 0); }
ANYGPU_INLINE u64 get_group_id(const Item& it, u32 d) { return it.group_id.at(d, 0); }
ANYGPU_INLINE u64 get_global_id(const Item& it, u32 d) {
  return it.first.at(d, 0) + it.id.at(d, 0);
}
ANYGPU_INLINE u64 get_num_groups(const Item& it, u32 d) {
  return triple(it.work->group_count).at(d, 1);
}
ANYGPU_INLINE u64 get_global_offset(const Item& it, u32 d) {
  return triple(it.work->global_offset).at(d, 0);
}
ANYGPU_INLINE u64 get_local_linear_id(const Item& it) {
  return (it.id.z * it.size.y + it.id.y) * it.size.x + it.id.x;
}
ANYGPU_INLINE u64 get_global_linear_id(const Item& it) {
  const auto along = [&](u32 d) { return get_global_id(it, d) - get_global_offset(it, d); };
  return (along(2) * it.global_size.y + along(1)) * it.global_size.x + along(0);
}

struct Stopped {};

constexpr i32 full_tank = 4096;

__attribute__((noinline, cold)) inline void poll(const anygpu_host_work* work) {
  if (work->runtime->poll(work->thread) != 0) throw Stopped{};
}

// Loops call this at every turn, so that even an endless one can be interrupted.
ANYGPU_INLINE void tick(const Item& it, i32& fuel) {
  if (__builtin_expect(--fuel < 0, 0)) {
    poll(it.work);
    fuel = full_tank;
  }
}

// Calls step(item, frame) for each work-item. All must stop at the same barrier, or all end.
template <u64 FrameStride, class Step>
__attribute__((noinline)) int visit_items(const anygpu_host_work* work, const Step step) {
  Item it{work,
          work->local_memory,
          triple(work->global_size),
          triple(work->group_id),
          triple(work->first),
          triple(work->size),
          {0, 0, 0},
          full_tank};
  const Triple size = it.size;
  const u64 first = it.first.x;
  const Step own_step = step;
  Ptr frame = work->frames;
  int in_any = 0;
  int in_all = ~0;
  for (u64 z = 0; z < size.z; ++z) {
    for (u64 y = 0; y < size.y; ++y) {
      // Counting in global ids saves most kernels a register.
      for (u64 x = first; x != first + size.x; ++x, frame += FrameStride) {
        it.id = {x - first, y, z};
        const int barrier = own_step(it, frame);
        in_any |= barrier;
        in_all &= barrier;
      }
    }
  }

  return in_any == 0 || in_any == in_all ? in_any : int(ANYGPU_HOST_DIVERGED);
}

// The handler is kept apart because GCC holds no number in a register across a call that may
// throw to one, which made a dot product's loop four times as slow.
template <u64 FrameStride, class Step>
inline int each_item(const anygpu_host_work* work, const Step step) {
  try {
    return visit_items<FrameStride>(work, step);
  } catch (const Stopped&) {
    return ANYGPU_HOST_STOPPED;
  }
}

// Works out the parts of a constant that the translator could not, when the library is loaded.
template <u64 FrameBytes>
inline bool set_up(void (*function)(Item&, Ptr)) {
  Item it{};
  alignas(16) Block<FrameBytes + 1> frame{};
  function(it, address(&frame));
  return true;
}

// The group's first work-item runs first, and copies for all. Strides are in elements.
inline void group_copy(bool is_first, Ptr to, Ptr from, u64 count, u64 size, u64 to_stride,
                       u64 from_stride) {
  for (u64 i = 0; is_first && i < count; ++i) {
    __builtin_memcpy(to + i * to_stride * size, from + i * from_stride * size, size);
  }
}

template <class T>
inline anygpu_host_value printable(const T& value, int lanes = 1) {
  const int kind = Traits<T>::is_floating ? ANYGPU_HOST_FLOATING
                   : Traits<T>::is_signed ? ANYGPU_HOST_SIGNED
                                          : ANYGPU_HOST_UNSIGNED;
  return {kind, sizeof(T), lanes, &value};
}
template <class T, int... I>
inline anygpu_host_value printable(const Vec<T, I...>& value) {
  return printable(value.s[0], sizeof...(I));
}
inline anygpu_host_value printable(const Ptr& text) { return {ANYGPU_HOST_STRING, 1, 1, text}; }

template <class... Values>
inline i32 print(const anygpu_host_work* work, Ptr format, Values... values) {
  const anygpu_host_value list[] = {printable(values)..., {0, 0, 0, nullptr}};
  return work->runtime->print(work->thread, format, list, sizeof...(Values));
}

}  // namespace
}  // namespace anygpu_host

#endif
