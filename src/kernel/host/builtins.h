// Calls to OpenCL's built-in functions.
#pragma once

#include <optional>
#include <string_view>

#include "kernel/host/routine.h"

namespace anygpu::host {

// In each, the arguments have been read, and nothing comes back if there is no such function.

// Math, integer, common, geometric and relational functions, and conversions.
std::optional<Value> call_arithmetic_builtin(Routine& routine, std::string_view name,
                                             const Values& arguments);

// Work-item functions, barriers, atomics, vector loads and stores, copies and printf.
std::optional<Value> call_memory_builtin(Routine& routine, std::string_view name,
                                         const Values& arguments);

void expect_arguments(std::string_view name, const Values& arguments, size_t count);

// Removes "_rte" or the like from the end of a name, and gives "rte"; empty if there is none.
std::string_view take_rounding(std::string_view& name);

}  // namespace anygpu::host
