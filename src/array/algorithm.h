// One of anygpu's own programs, whose kernels work in groups of GROUP work-items.
#pragma once

#include "array/array.h"
#include "kernel/program.h"

namespace anygpu {

class Algorithm {
 public:
  // GROUP is the largest power of two, up to `most`, that the device and each kernel allow.
  Algorithm(const std::shared_ptr<Context>& context, const std::string& file, size_t most,
            Defines defines = {}, const Prelude& prelude = {});

  size_t group() const { return group_; }

  // `work` is one group's, in the units of work_per_command(). A launch may be cut by offsets, so
  // a kernel finds its group as get_global_id(0) / GROUP, and is told how many there are.
  void launch(const std::string& kernel, const std::vector<LaunchArgument>& arguments,
              size_t groups, size_t work);

 private:
  std::shared_ptr<Program> program_;
  DeviceProgram* built_ = nullptr;
  size_t group_;
};

// `number` must outlive the launch.
template <class Number>
LaunchArgument pass(const Number& number) {
  static_assert(std::is_arithmetic_v<Number>);
  return {nullptr, &number, sizeof number};
}

inline LaunchArgument pass(const Array& array) { return {&array.buffer()}; }

constexpr size_t divide_up(size_t count, size_t by) { return (count + by - 1) / by; }

// The largest power of two that is at most `number`; 1 for 0.
constexpr size_t power_of_two_below(size_t number) {
  size_t power = 1;
  while (power <= number / 2) power *= 2;
  return power;
}

}  // namespace anygpu
