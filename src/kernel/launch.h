// Runs a built kernel on its device.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "kernel/range.h"
#include "kernel/signature.h"
#include "opencl/build.h"

namespace anygpu {

// An array, a value, or (with neither) `bytes` of local memory.
struct LaunchArgument {
  const Buffer* buffer = nullptr;
  const void* value = nullptr;
  size_t bytes = 0;
};

class DeviceKernel {
 public:
  DeviceKernel(Signature signature, std::shared_ptr<Context> context, cl_program program);

  const Signature& signature() const { return signature_; }
  const KernelLimits& limits() const { return kernel_.limits(); }

  // Returns as soon as the work is queued, unless the kernel prints.
  void launch(const std::vector<LaunchArgument>& arguments, const Range& range);

 private:
  void check_limits(const std::vector<LaunchArgument>& arguments, const Range& range) const;
  Sizes preferred_group(const Range& range) const;
  void enqueue(const Range& range);
  void enqueue_in_parts(const Range& range);

  Signature signature_;
  DriverKernel kernel_;
  std::set<Sizes> groups_seen_;
};

}  // namespace anygpu
