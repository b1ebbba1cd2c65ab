// One file of inst/kernels that works on matrices, built for the device and precision of a matrix.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "array/algorithm.h"
#include "linalg/matrix.h"

namespace anygpu {

// A matrix is passed as MATRIX() of matrix.cl, a whole number as a long, and a double as a real.
class KernelArguments {
 public:
  explicit KernelArguments(bool is_single) : is_single_(is_single) { list_.reserve(most); }

  void add(const Matrix& matrix);
  void add(const Array& array) { list_.push_back(pass(array)); }
  void add(double number);
  template <class Whole,
            class = std::enable_if_t<std::is_integral_v<Whole> || std::is_enum_v<Whole>>>
  void add(Whole number) {
    add_value(static_cast<int64_t>(number));
  }

  const std::vector<LaunchArgument>& list() const { return list_; }

 private:
  static constexpr size_t most = 20;
  using View = std::array<int64_t, 8>;

  template <class Value>
  void add_value(const Value& value) {
    void* room = &values_.at(list_.size());
    std::memcpy(room, &value, sizeof value);
    list_.push_back({nullptr, room, sizeof value});
  }

  bool is_single_;
  std::array<View, most> values_{};
  std::vector<LaunchArgument> list_;
};

class Routine {
 public:
  Routine(const Matrix& like, const char* file, size_t most_group = usual_group_size,
          Defines defines = {});

  size_t group() const { return algorithm_.group(); }
  // PANEL of matrix.cl.
  size_t panel() const { return std::min(widest_panel, group()); }
  size_t groups_for(size_t items) const { return divide_up(items, group()); }

  // `work` is one work-item's, in the units of work_per_command().
  template <class... Arguments>
  void launch(const char* kernel, size_t groups, size_t work, const Arguments&... values) {
    KernelArguments arguments(is_single_);
    (arguments.add(values), ...);
    algorithm_.launch(kernel, arguments.list(), groups, work * group());
  }

  // For the kernels of a panel, which end in the parameters `groups, first_step, end_step`. Groups
  // can't wait for each other, so unless there is just one, each step is a launch.
  template <class... Arguments>
  void launch_steps(const char* kernel, size_t groups, const Matrix& panel,
                    const Arguments&... values) {
    const auto end = static_cast<int64_t>(panel.columns);
    const int64_t stride = groups == 1 ? end + 1 : 1;
    const size_t work = divide_up(panel.size(), groups * group()) * 16;
    for (int64_t step = -1; step < end; step += stride) {
      launch(kernel, groups, work, panel, values..., groups, step, step + stride);
    }
  }

  static constexpr size_t widest_panel = 32;

 private:
  bool is_single_;
  Algorithm algorithm_;
};

// Where to cut `count` rows or columns in two, so that all parts but the last are whole panels.
inline size_t first_half(size_t count, size_t panel) {
  return panel * power_of_two_below((count - 1) / panel);
}

}  // namespace anygpu
