// What sorting, selection and counting share: the host's side of keys.cl and census.cl.
// Their arrays are of int, float or double, and are not empty.
#pragma once

#include <cstdint>
#include <limits>

#include "array/algorithm.h"

namespace anygpu {

// Kernels count values in 32 bits, and R's places and counts are integers.
constexpr size_t max_keys = std::numeric_limits<uint32_t>::max();
constexpr size_t max_places = std::numeric_limits<int32_t>::max();

// How an array is shared among groups.
struct Chunks {
  uint32_t length;
  uint32_t count;
};

// A program that includes keys.cl, for the type of `x`.
class KeyAlgorithm : public Algorithm {
 public:
  KeyAlgorithm(const Array& x, const std::string& file, Defines defines = {});

  // `turns` is the most turns of loops that one value can take.
  Chunks cut(size_t count, size_t turns = 1) const;
  // On a GPU, as short as is worth a group.
  Chunks cut_finely(size_t count) const;
  // One group for each chunk. `bytes` is what a value costs, as for work_per_command().
  void launch_on(Chunks chunks, const std::string& kernel,
                 const std::vector<LaunchArgument>& arguments, size_t bytes);

 private:
  size_t compute_units_;
};

// As in census.cl. Levels are explained in keys.cl.
struct Census {
  int64_t least;
  int64_t greatest;
  uint64_t bits;
  uint32_t missing;
  uint32_t plain_zeros;
};

Census take_census(const Array& x);

// Keys for values of which a census was taken. They differ only from `low_bit` to before `end_bit`.
struct Keys {
  Keys(const Census& census, bool is_decreasing, bool has_missing_first);

  struct Coding {
    uint64_t flip = 0;
    uint64_t origin = 0;
    uint64_t missing = 0;
    uint64_t unused = 0;
  } coding;
  uint32_t low_bit = 0;
  uint32_t end_bit = 0;
};

inline LaunchArgument pass(const Keys::Coding& coding) { return {nullptr, &coding, sizeof coding}; }

// How many bits it takes to write `number`.
constexpr uint32_t bit_width(uint64_t number) {
  uint32_t width = 0;
  for (; number != 0; number /= 2) ++width;
  return width;
}

// The number whose lowest `count` bits are set.
constexpr uint64_t low_bits(uint32_t count) {
  return count < 64 ? (uint64_t{1} << count) - 1 : ~uint64_t{0};
}

// The bytes of records as R's integers, which travel unchanged.
template <class Record>
Values as_words(Record* records, size_t count = 1) {
  static_assert(sizeof(Record) % sizeof(int32_t) == 0);
  return {Scalar::i32, records, count * sizeof(Record) / sizeof(int32_t)};
}

}  // namespace anygpu
