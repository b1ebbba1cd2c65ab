// Numbers, characters and strings, from their tokens and into generated text.
#pragma once

#include <string>
#include <string_view>

#include "kernel/host/value.h"

namespace anygpu::host {

// `unsuffixed` is the type of a floating literal that does not state one.
Value number_literal(std::string_view text, Scalar unsuffixed);
Value character_literal(std::string_view text);
// The `constant` array of a string literal.
Value text_object(std::string_view bytes);

// The bytes between a token's quotes.
std::string unescape(std::string_view text);

// Any bytes as a C++ string literal, in plain ASCII.
std::string quote(std::string_view bytes);

}  // namespace anygpu::host
