// OpenCL C as C++, so that it runs with no OpenCL at all. See docs/host.md.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "kernel/source.h"

namespace anygpu {

struct HostSource {
  struct Kernel {
    std::string name;
    std::string unsupported;  // empty, or why the host can't run it, with the user's file and line
    std::vector<size_t> parameter_sizes;
  };

  std::string text;  // to be given to assemble_host_file()
  std::vector<Kernel> kernels;
};

// Throws Fault::build for a mistake in the source. A kernel that is not covered does not throw
// here, so that the others still run: run_on_host() throws its Fault::unsupported.
HostSource translate(const Source& source, bool single_precision);

// A whole C++ file, to be compiled with inst/include on the path. Its only external name is
// `entry`, an anygpu_host_entry whose table has these programs under their keys, in order.
std::string assemble_host_file(const std::vector<std::pair<std::string, HostSource>>& programs,
                               const std::string& entry);

}  // namespace anygpu
