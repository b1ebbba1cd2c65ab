// Integer constant expressions, as in `#if` and `reqd_work_group_size`.
#pragma once

#include <cstdint>
#include <optional>

#include "kernel/lexer.h"

namespace anygpu {

constexpr int max_constant_depth = 256;

// Nothing if the tokens are not an expression of integer literals alone, or nest too deep.
std::optional<int64_t> evaluate_constant(const Tokens& tokens);

}  // namespace anygpu
