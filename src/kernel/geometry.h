// The rules that decide which work-items run, the same on every device and on the host.
// Where a default could be wrong there is none, and the error says what to pass.
#pragma once

#include <string>
#include <vector>

#include "kernel/range.h"
#include "kernel/signature.h"

namespace anygpu {

// As large as any driver's, so that what runs on a device runs on the host.
constexpr size_t host_max_group = 8192;
constexpr size_t host_local_memory = size_t{16} << 20;

// `.global`, `.local` and `.offset`; empty where the caller gave none.
struct LaunchRequest {
  std::vector<size_t> global;
  std::vector<size_t> local;
  std::vector<size_t> offset;
};

// `lengths` has the elements of each parameter's array.
Range choose_range(const Signature& signature, const std::vector<size_t>& lengths,
                   const LaunchRequest& request);

// Whether the launch is sure to set every element of an array, so that it needs no fill.
bool sets_every_element(const Parameter& parameter, size_t length, const Range& range);

void check_group_fits(const Range& range, size_t max_group, const Sizes& max_sides,
                      const std::string& device);
void check_local_memory(const Signature& signature, size_t bytes, size_t most,
                        const std::string& device);

}  // namespace anygpu
