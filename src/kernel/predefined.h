// The macros that an OpenCL compiler defines before it reads a source.
#pragma once

#include <map>
#include <string>

namespace anygpu {

// Name -> value.
using CompilerMacros = std::map<std::string, std::string>;

// Defined when `real` is `float`.
constexpr const char* single_precision_macro = "ANYGPU_REAL_IS_FLOAT";

// Those of an OpenCL 1.2 device with doubles, which the host is, under these compiler options.
CompilerMacros assumed_macros(const std::string& options, bool single_precision = false);

}  // namespace anygpu
