// The element-wise operations. A new one is a row of the table in operations.cpp.
#pragma once

#include <string_view>

#include "array/alarms.h"

namespace anygpu {

// Numbers come first, narrowest first. An index is a place counted from 0, or -1 for none. `other`
// is any OpenCL type that R's arithmetic is left to.
enum class Kind : uint8_t { logical, integer, single, real, complex, index, other };

struct KindFacts {
  char letter;  // ends the names of its functions in operations.cl
  Scalar scalar;
  size_t lanes;

  size_t bytes() const { return facts(scalar).bytes * lanes; }
};

const KindFacts& facts(Kind type);

struct Operation {
  std::string_view name;
  // A letter for each operand, then ">" and one for the result:
  //   N  the operands' common type, raised to one that has a formula     K  the same, but logicals
  //   P  the type of N's real part                                          stay logical
  //   L I F D Z X  logical, integer, single, real, complex, index        S  a computed array's type
  std::string_view form;
  // OpenCL C in the operands a, b and c and the place i, for each kind of N; empty if there is
  // none. A `$` stands for the letter of N.
  std::string_view whole;
  std::string_view floating{};
  std::string_view complex{};
  // It is raised by a missing result of operands that are not missing: overflow for whole numbers.
  bool may_warn = false;

  size_t arity() const { return form.size() - 2; }
  std::string_view formula(Kind common) const;
  // Whether it calls a function, which takes time and may lose the difference of NA from NaN.
  bool is_costly(Kind common) const;
};

// Null if there is none.
const Operation* find_operation(std::string_view name);

}  // namespace anygpu
