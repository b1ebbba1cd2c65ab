// Host code that is compiled with a package, and the key by which it is found again.
#pragma once

#include <string>
#include <vector>

#include "kernel/source.h"

namespace anygpu {

// The function that a library with host code exports. Built packages depend on this name.
constexpr const char* host_entry = "anygpu_host_kernels";

// Built packages depend on this too: the same program must have the same key in every release.
std::string host_key(const Source& source, bool single_precision);

struct Shipment {
  std::string text;                // a C++ file
  std::vector<std::string> keys;   // of the programs in it
  std::vector<std::string> notes;  // on what was left out, and why
};

// Translates each source that has kernels, for each `real` that it can have.
Shipment ship(const std::vector<Source>& sources);

}  // namespace anygpu
