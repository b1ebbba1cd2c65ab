// The names of a vector's components.
#pragma once

#include <string_view>
#include <vector>

namespace anygpu::host {

// The lanes that .xyz, .s0A, .hi and the like select from a vector of `width`.
std::vector<size_t> swizzle_lanes(std::string_view name, size_t width);

}  // namespace anygpu::host
