// Integer constant expressions, as in `#if` and `reqd_work_group_size`.
#pragma once

#include <cstdint>
#include <optional>

#include "kernel/lexer.h"

namespace anygpu {

// Nothing if the tokens are not an expression of integer literals alone.
std::optional<int64_t> evaluate_constant(const Tokens& tokens);

}  // namespace anygpu
