// Runs a translated kernel on this machine's cores.
#pragma once

#include <anygpu/host/abi.h>

#include <vector>

#include "kernel/range.h"

namespace anygpu {

struct HostArgument {
  enum class Kind : unsigned char { array, value, local };

  Kind kind = Kind::array;
  const void* data = nullptr;
  size_t local_bytes = 0;

  static HostArgument array(const void* elements) { return {Kind::array, elements, 0}; }
  // As many bytes as the kernel's parameter_sizes says, with any alignment.
  static HostArgument value(const void* bytes) { return {Kind::value, bytes, 0}; }
  static HostArgument local(size_t bytes) { return {Kind::local, nullptr, bytes}; }
};

// Call it on the main thread. After an interrupt or an error, the outputs are partly written.
void run_on_host(const anygpu_host_kernel& kernel, const std::vector<HostArgument>& arguments,
                 const Range& range);

}  // namespace anygpu
