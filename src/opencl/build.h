// Turns source text into kernels that can be queued, quietly and through the disk cache.
#pragma once

#include <array>
#include <memory>
#include <string>

#include "opencl/buffer.h"

namespace anygpu {

struct Build {
  Handle<cl_program> program;  // null if the compiler refused the source
  std::string log;             // why
};

// `label` names the program in a profile.
Build build_program(Context& context, const std::string& text, const std::string& options,
                    const std::string& label);

struct KernelLimits {
  size_t max_group = 0;
  size_t group_multiple = 0;
  size_t local_memory = 0;
  std::array<size_t, 3> required_group{};  // zeros for none
};

class DriverKernel {
 public:
  DriverKernel(std::shared_ptr<Context> context, cl_program program, const std::string& name);

  Context& context() const { return *context_; }
  const KernelLimits& limits() const { return limits_; }

  // With no `value`, this many bytes of local memory.
  void set_argument(size_t index, size_t bytes, const void* value);
  void set_argument(size_t index, const Buffer& buffer);

  // With no `local`, the driver chooses. Gives the driver's code; the caller submits.
  int32_t enqueue(unsigned dimensions, const size_t* offset, const size_t* global,
                  const size_t* local);

 private:
  std::shared_ptr<Context> context_;
  Handle<cl_kernel> kernel_;
  KernelLimits limits_;
};

}  // namespace anygpu
