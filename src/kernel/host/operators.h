// The types, constant values and translations of OpenCL's operators. Operands have been read.
#pragma once

#include <string_view>

#include "kernel/host/value.h"

namespace anygpu::host {

// Higher binds tighter; zero if it is not a binary operator.
int precedence(std::string_view op);

// One of + - ~ !
Value unary(std::string_view op, const Value& operand);

Value binary(std::string_view op, const Value& left, const Value& right);

// Turns the ints of a comparison of `operand`s into its result: in a vector, true is -1.
Value as_relation(const Value& truths, const CType& operand);

// The type of `test ? yes : no` for a scalar test.
CType branch_type(const Value& yes, const Value& no);
Value conditional(const Value& test, const Value& yes, const Value& no);

}  // namespace anygpu::host
