// OpenCL's printf.
#pragma once

#include <anygpu/host/abi.h>

#include <optional>
#include <string>
#include <string_view>

namespace anygpu::host {

// Nothing if the format is malformed, or asks for values that are not there.
std::optional<std::string> format_text(std::string_view format, const anygpu_host_value* values,
                                       size_t count);

}  // namespace anygpu::host
