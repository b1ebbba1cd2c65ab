#include "kernel/host/ctype.h"

#include <algorithm>

#include "kernel/host/refusal.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

constexpr uint8_t max_type_depth = 64;

CType derived_from(const CType& target, Kind kind) {
  if (target.depth == max_type_depth)
    reject("pointers and arrays may nest ", +max_type_depth, " deep");
  CType type;
  type.kind = kind;
  type.depth = static_cast<uint8_t>(target.depth + 1);
  type.target = std::make_shared<const CType>(target);
  return type;
}

std::string_view why_uncovered(const CType& type) {
  if (type.is(Kind::array)) return why_uncovered(*type.target);
  return type.is(Kind::record) ? type.record->uncovered : type.what;
}

void check_size(size_t count, size_t bytes) {
  if (bytes != 0 && count > max_object_bytes / bytes) {
    reject("an object may be at most ", max_object_bytes >> 20, " MB");
  }
}

}  // namespace

void Record::lay_out(bool packed, size_t stated_alignment) {
  is_complete = true;
  alignment = std::max<size_t>(stated_alignment, 1);
  for (Member& member : members) {
    if (uncovered.empty()) uncovered = why_uncovered(member.type);
    if (!uncovered.empty()) return;
    if (member.type.record == this) reject(name, " contains itself");
    const size_t stated = std::max<size_t>(member.stated_alignment, 1);
    const size_t unit = packed || member.is_packed ? stated : alignment_of(member.type);
    const bool is_flexible = member.type.is(Kind::array) && member.type.count == 0;
    member.offset = is_union ? 0 : round_up(bytes, unit);
    bytes = std::max(bytes, member.offset + (is_flexible ? 0 : size_of(member.type)));
    alignment = std::max(alignment, unit);
    check_size(1, bytes);
  }
  bytes = round_up(bytes, alignment);
  if (bytes == 0) uncovered = "an empty struct";
}

std::vector<size_t> Record::path_to(std::string_view member) const {
  for (size_t i = 0; i < members.size(); ++i) {
    if (members[i].name == member) return {i};
    if (!members[i].name.empty()) continue;
    std::vector<size_t> path = members[i].type.record->path_to(member);
    if (path.empty()) continue;
    path.insert(path.begin(), i);
    return path;
  }
  return {};
}

CType number_type(Scalar scalar, size_t lanes) {
  CType type;
  type.kind = Kind::number;
  type.scalar = scalar;
  type.lanes = lanes;
  return type;
}

CType boolean_type() {
  CType type = number_type(Scalar::u8);
  type.kind = Kind::boolean;
  return type;
}

CType uncovered_type(std::string_view what) {
  CType type;
  type.kind = Kind::uncovered;
  type.what = what;
  return type;
}

CType pointer_to(const CType& target) { return derived_from(target, Kind::pointer); }

CType array_of(const CType& element, size_t count) {
  if (why_uncovered(element).empty()) check_size(count, size_of(element));
  CType type = derived_from(element, Kind::array);
  type.count = count;
  return qualified(type, element);
}

std::optional<CType> builtin_type(std::string_view name) {
  if (const auto element = builtin_element(name))
    return number_type(element->scalar, element->lanes);
  if (name == "void") return CType{};
  if (name == "bool" || name == "_Bool") return boolean_type();
  if (name == "cl_mem_fence_flags") return number_type(Scalar::u32);
  if (starts_with(name, "atomic_") &&
      one_of(name.substr(7), "int uint long ulong float double flag size_t intptr_t uintptr_t")) {
    return uncovered_type("the atomic types of OpenCL 2");
  }
  if (name.size() < 3 || name.substr(name.size() - 2) != "_t") return std::nullopt;
  if (one_of(name, "size_t uintptr_t event_t")) return number_type(Scalar::u64);
  if (one_of(name, "ptrdiff_t intptr_t")) return number_type(Scalar::i64);
  if (one_of(name.substr(0, 8), "image1d_ image2d_ image3d_")) return uncovered_type("images");
  if (name == "sampler_t") return uncovered_type("samplers");
  if (name == "reserve_id_t") return uncovered_type("pipes");
  if (one_of(name, "queue_t clk_event_t ndrange_t")) return uncovered_type("device queues");
  return std::nullopt;
}

CType qualified(CType type, const CType& from) {
  if (from.space != Space::value) type.space = from.space;
  type.is_const = type.is_const || from.is_const;
  type.is_volatile = type.is_volatile || from.is_volatile;
  if (type.is(Kind::array)) type.target = std::make_shared<CType>(qualified(*type.target, from));
  return type;
}

CType unqualified(CType type) {
  type.space = Space::value;
  type.is_const = type.is_volatile = false;
  return type;
}

bool same_type(const CType& a, const CType& b) {
  if (a.kind != b.kind || a.count != b.count || a.record != b.record) return false;
  return a.target ? same_type(*a.target, *b.target) : a.scalar == b.scalar && a.lanes == b.lanes;
}

Scalar integer_scalar(size_t bytes, bool is_signed) {
  const int rank = bytes == 1 ? 0 : bytes == 2 ? 1 : bytes == 4 ? 2 : 3;
  return static_cast<Scalar>(2 * rank + (is_signed ? 0 : 1));
}

CType relation_type(const CType& type) {
  if (!type.is_vector()) return number_type(Scalar::i32);
  return number_type(integer_scalar(facts(type.scalar).bytes, true), type.lanes);
}

CType promoted(const CType& type) {
  if (!type.is_arithmetic()) reject("a number is needed here, not ", describe(type));
  return number_type(type.is_vector() ? type.scalar : std::max(type.scalar, Scalar::i32),
                     type.lanes);
}

CType common_type(const CType& a, const CType& b) {
  const CType left = promoted(a);
  const CType right = promoted(b);
  // Scalar lists the types in the order of C's usual arithmetic conversions.
  if (!a.is_vector() && !b.is_vector()) return number_type(std::max(left.scalar, right.scalar));
  const CType& vector = a.is_vector() ? left : right;
  const CType& other = a.is_vector() ? right : left;
  if (other.is_vector() ? !same_type(vector, other)
                        : other.is_floating() && !vector.is_floating()) {
    reject("can't combine ", describe(a), " with ", describe(b));
  }
  return vector;
}

size_t size_of(const CType& type) {
  if (const std::string_view what = why_uncovered(type); !what.empty()) not_covered(what);
  if (type.is_arithmetic()) return Element{type.scalar, type.lanes, false}.bytes();
  if (type.is_pointer()) return 8;
  if (type.is(Kind::array) && type.count != 0) return type.count * size_of(*type.target);
  if (type.is(Kind::record) && type.record->is_complete) return type.record->bytes;
  reject("the size of ", describe(type), " is not known");
}

size_t alignment_of(const CType& type) {
  const size_t natural = type.is(Kind::array)    ? alignment_of(*type.target)
                         : type.is(Kind::record) ? type.record->alignment
                                                 : size_of(type);
  return std::max(natural, type.stated_alignment);
}

size_t pointee_size(const CType& pointer) {
  return pointer.target->is(Kind::nothing) ? 1 : size_of(*pointer.target);
}

std::string describe(const CType& type) {
  switch (type.kind) {
    case Kind::nothing:
      return "void";
    case Kind::boolean:
      return "bool";
    case Kind::number:
      return concat(facts(type.scalar).name, type.is_vector() ? concat(type.lanes) : "");
    case Kind::pointer:
      return describe(*type.target) + "*";
    case Kind::array:
      return describe(*type.target) + "[]";
    case Kind::record:
      return type.record->name;
    default:
      not_covered(type.what);
  }
}

std::string cpp_name(const CType& type) {
  if (type.is(Kind::nothing)) return "void";
  if (type.is_pointer()) return "Ptr";
  if (!type.is_arithmetic()) return concat("Block<", size_of(type), ">");
  if (type.scalar == Scalar::f16) not_covered("arithmetic on `half` (vload_half() does work)");
  const ScalarFacts& lane = facts(type.scalar);
  const std::string name = (lane.is_floating ? "f"
                            : lane.is_signed ? "i"
                                             : "u") +
                           std::to_string(8 * lane.bytes);
  return type.is_vector() ? concat("V", type.lanes, "<", name, ">") : name;
}

}  // namespace anygpu::host
