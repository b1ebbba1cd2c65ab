// A translated expression. Its C++ text never has a side effect: those become statements, in
// order, as they are parsed. So the text may be repeated, or dropped.
#pragma once

#include <string>
#include <vector>

#include "kernel/host/ctype.h"

namespace anygpu::host {

struct Variable;

struct Value {
  CType type;
  std::string code;  // empty for an object in memory that has not been read
  // The lanes of a constant: integers extended to 64 bits, or the bits of doubles.
  std::vector<uint64_t> bits;
  bool is_held = false;  // no later statement can change it

  // Compilers give a literal such as 1ULL 128 bits, and the host 64. If this comes from one, how
  // many bits it may need; what would depend on those past 64 is refused.
  int long_long_bits = 0;

  // If it is an int plus a small constant: the code of that int, and the constant.
  std::string stem;
  int64_t addend = 0;

  // For an object. If it also has `code`, that can be assigned to.
  std::string address;
  Variable* variable = nullptr;  // the private variable of which it is all or part
  std::vector<size_t> lanes;     // for a swizzle, those of the vector at `address`

  bool is_constant() const { return !bits.empty(); }
  bool is_object() const { return !address.empty(); }
  int64_t integer() const { return static_cast<int64_t>(bits.at(0)); }
  double floating() const;
  void require_64_bits() const;
};

using Values = std::vector<Value>;

Value computed(const CType& type, std::string code);
Value object_at(const CType& type, std::string address);
Value constant(const CType& type, std::vector<uint64_t> bits);
Value integer_constant(Scalar scalar, uint64_t bits);
Value floating_constant(Scalar scalar, double number);

// Calls a function of the generated code's headers.
Value call(const CType& result, const std::string& function, const Values& arguments);
// The same, but a function of scalars is applied to each lane if the result is a vector.
Value call_by_lane(const CType& result, const std::string& function, const Values& arguments);

// An object's value, or a pointer to an array's first element.
Value read(Value value);
Value address_of(const Value& object);
// A member or element, `offset` bytes into an object.
Value part_of(const Value& object, const CType& type, size_t offset);
// Lanes of a vector. They are an object if it is one and none is repeated.
Value lanes_of(const Value& vector, const std::vector<size_t>& lanes);
// The vector whose lanes are these scalars, which have its element type.
Value vector_of(const CType& type, const Values& lanes);

// These take values that have been read.
Value convert(const Value& value, const CType& type);  // as assignment does
Value convert_lanes(const Value& value, Scalar scalar);
Value cast(const Value& value, const CType& type);
// An int: whether a scalar is not zero.
Value truth(const Value& value);

// The most bits that an integer may have, its sign aside.
int bits_needed(const Value& value);

// Writes a constant as memory holds it.
void write_bytes(const Value& value, char* to);

}  // namespace anygpu::host
