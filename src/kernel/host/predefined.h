// The macros that an OpenCL compiler would have defined.
#pragma once

#include "kernel/preprocessor.h"

namespace anygpu::host {

// Each _Pragma("text") is left in the tokens as this word and then the string.
constexpr std::string_view pragma_mark = "__anygpu_pragma";

CompilerMacros predefined_macros(const Source& source, bool single_precision);

}  // namespace anygpu::host
