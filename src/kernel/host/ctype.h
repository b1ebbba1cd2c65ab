// The types of OpenCL C, laid out as on a 64-bit device.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernel/outline.h"

namespace anygpu::host {

struct Record;

// No one object, and no work-item's private memory, may be larger.
constexpr size_t max_object_bytes = size_t{1} << 30;

struct CType {
  // A type that is `uncovered` can be declared. Only using it is refused.
  enum class Kind : uint8_t { nothing, boolean, number, pointer, array, record, uncovered };

  Kind kind = Kind::nothing;
  Scalar scalar = Scalar::i32;
  Space space = Space::value;  // an array has the qualifiers of its elements
  bool is_const = false;
  bool is_volatile = false;
  uint8_t depth = 0;            // of pointers and arrays
  size_t lanes = 1;             // of a number
  size_t count = 0;             // of an array; zero until it is known
  size_t stated_alignment = 0;  // from an attribute
  std::shared_ptr<const CType> target;
  Record* record = nullptr;
  std::string_view what;  // is uncovered

  bool is(Kind other) const { return kind == other; }
  bool is_arithmetic() const { return is(Kind::number) || is(Kind::boolean); }
  bool is_vector() const { return lanes > 1; }
  bool is_floating() const { return is(Kind::number) && facts(scalar).is_floating; }
  bool is_integral() const { return is_arithmetic() && !is_floating(); }
  bool is_integer() const { return is_integral() && !is_vector(); }
  bool is_pointer() const { return is(Kind::pointer); }
  bool is_aggregate() const { return is(Kind::array) || is(Kind::record); }
};

struct Member {
  std::string_view name;  // empty for an anonymous struct or union
  CType type;
  bool is_packed = false;
  size_t stated_alignment = 0;
  size_t offset = 0;
};

struct Record {
  std::string name;
  bool is_union = false;
  bool is_complete = false;
  std::string_view uncovered;  // what keeps it from being laid out
  std::vector<Member> members;
  size_t bytes = 0;
  size_t alignment = 1;

  void lay_out(bool packed, size_t stated_alignment);
  // The indices that lead to a member, through anonymous ones; empty if there is none.
  std::vector<size_t> path_to(std::string_view member) const;
};

CType number_type(Scalar scalar, size_t lanes = 1);
CType boolean_type();
CType uncovered_type(std::string_view what);
CType pointer_to(const CType& target);
CType array_of(const CType& element, size_t count);
// A type that OpenCL names with one word, other than C's keywords.
std::optional<CType> builtin_type(std::string_view name);

// `type` with the qualifiers of `from` added.
CType qualified(CType type, const CType& from);
CType unqualified(CType type);
// Qualifiers aside.
bool same_type(const CType& a, const CType& b);

Scalar integer_scalar(size_t bytes, bool is_signed);
// The type of a comparison of two such numbers.
CType relation_type(const CType& type);
CType promoted(const CType& type);
// The type to which both operands of an arithmetic operator are converted.
CType common_type(const CType& a, const CType& b);

size_t size_of(const CType& type);
size_t alignment_of(const CType& type);
// The step of pointer arithmetic.
size_t pointee_size(const CType& pointer);
inline size_t round_up(size_t bytes, size_t unit) { return (bytes + unit - 1) / unit * unit; }

// As errors show it.
std::string describe(const CType& type);
// As generated code spells it, and the most alignment that it asks for there.
std::string cpp_name(const CType& type);
constexpr size_t max_cpp_alignment = 16;

}  // namespace anygpu::host
