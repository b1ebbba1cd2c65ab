// Runs a built kernel on its device.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "kernel/range.h"
#include "kernel/signature.h"
#include "opencl/build.h"

namespace anygpu {

// Every vendor allows 256, and it reaches full memory speed on an H100.
constexpr size_t usual_group_size = 256;

// An array, a value, or (with neither) `bytes` of local memory.
struct LaunchArgument {
  Buffer* buffer = nullptr;
  const void* value = nullptr;
  size_t bytes = 0;
  bool is_updated = false;  // the array outlives a failure, and the kernel writes to it
};

class DeviceKernel {
 public:
  DeviceKernel(Signature signature, std::shared_ptr<Context> context, cl_program program);

  const Signature& signature() const { return signature_; }
  const KernelLimits& limits() const { return kernel_.limits(); }

  // Returns as soon as the work is queued, unless the kernel prints. Given one work-item's `work`,
  // in the units of work_per_command(), the launch is cut by offsets to stay clear of a watchdog.
  void launch(const std::vector<LaunchArgument>& arguments, const Range& range, size_t work = 0);

 private:
  bool has_short_offsets() const { return kernel_.context().device().vendor == "NVIDIA"; }
  void check_limits(const std::vector<LaunchArgument>& arguments, const Range& range) const;
  Sizes preferred_group(const Range& range) const;
  void enqueue(const Range& range);
  void enqueue_in_parts(const Range& whole);
  void enqueue_in_slices(const Range& whole, size_t work);
  void run(const std::vector<LaunchArgument>& arguments, const Range& range, size_t work);

  Signature signature_;
  DriverKernel kernel_;
  std::set<Sizes> groups_seen_;
  bool is_under_way_ = false;  // a part of this launch has been queued
};

}  // namespace anygpu
