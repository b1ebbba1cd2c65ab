// The work-items of one launch.
#pragma once

#include <array>
#include <cstddef>

namespace anygpu {

using Sizes = std::array<size_t, 3>;

inline size_t volume(const Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

struct Range {
  unsigned dimensions = 1;
  Sizes global{1, 1, 1};
  Sizes offset{0, 0, 0};
  Sizes local{0, 0, 0};  // zeros where the kernel can't tell its work-groups, so any will do

  bool has_groups() const { return local[0] != 0; }
};

}  // namespace anygpu
