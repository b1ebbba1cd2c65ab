#include "kernel/host/value.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <set>

#include "kernel/host/refusal.h"
#include "kernel/host/routine.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

double as_double(uint64_t bits) {
  double number = 0;
  std::memcpy(&number, &bits, sizeof number);
  return number;
}

// C++14 has no hexadecimal floats, and 17 digits are exact.
std::string floating_text(double number) {
  if (!std::isfinite(number)) {
    return concat(std::signbit(number) ? "-" : "",
                  std::isnan(number) ? "not_a_number" : "__builtin_inf()");
  }
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(std::numeric_limits<double>::max_digits10);
  text << std::showpoint << number;
  return text.str();
}

std::string lane_text(Scalar scalar, uint64_t bits) {
  const std::string type = cpp_name(number_type(scalar));
  if (facts(scalar).is_floating) return type + "(" + floating_text(as_double(bits)) + ")";
  const bool is_small = bits <= uint64_t{std::numeric_limits<int32_t>::max()};
  if (is_small && scalar == Scalar::i32) return std::to_string(bits);
  return type + "(" + std::to_string(bits) + (is_small ? ")" : "ULL)");
}

std::string listed(const Values& values) {
  std::string list;
  for (const Value& value : values) list += (list.empty() ? "" : ", ") + value.code;
  return list;
}

std::optional<Value> fold_conversion(const Value& value, Scalar to) {
  if (!value.is_constant() || value.type.is_vector()) return std::nullopt;
  if (value.type.is_floating()) {
    const double number = value.floating();
    if (facts(to).is_floating) return floating_constant(to, number);
    if (!(std::fabs(number) < std::ldexp(1.0, std::max(facts(to).digits - 1, 31))))
      return std::nullopt;
    return integer_constant(to, static_cast<uint64_t>(static_cast<int64_t>(number)));
  }
  if (!facts(to).is_floating) return integer_constant(to, value.bits[0]);
  const auto rounded_once = [&](auto whole) {
    return floating_constant(
        to, to == Scalar::f32 ? static_cast<float>(whole) : static_cast<double>(whole));
  };
  return facts(value.type.scalar).is_signed ? rounded_once(value.integer())
                                            : rounded_once(value.bits[0]);
}

Value splat(const Value& value, const CType& type) {
  // OpenCL makes -1 of `true` in a vector.
  const Value source =
      !value.type.is(Kind::boolean) ? value : call(number_type(Scalar::i32), "mask<i32>", {value});
  const Value lane = convert_lanes(source, type.scalar);
  if (lane.is_constant()) return vector_of(type, Values(type.lanes, lane));
  return computed(type, concat("splat(", cpp_name(type), "{}, ", lane.code, ")"));
}

}  // namespace

double Value::floating() const { return as_double(bits.at(0)); }

void Value::require_64_bits() const {
  if (long_long_bits > 64)
    not_covered("128-bit arithmetic, which a literal that ends in LL asks for (write UL or L)");
}

Value computed(const CType& type, std::string code) {
  Value value;
  value.type = unqualified(type);
  value.code = std::move(code);
  return value;
}

Value object_at(const CType& type, std::string address) {
  Value value;
  value.type = type;
  value.address = std::move(address);
  return value;
}

Value constant(const CType& type, std::vector<uint64_t> bits) {
  std::string list;
  for (const uint64_t lane : bits)
    list += (list.empty() ? "" : ", ") + lane_text(type.scalar, lane);
  Value value = computed(type, type.is_vector() ? cpp_name(type) + "{{" + list + "}}" : list);
  value.bits = std::move(bits);
  value.is_held = true;
  return value;
}

Value integer_constant(Scalar scalar, uint64_t bits) {
  const size_t spare = 64 - 8 * facts(scalar).bytes;
  bits <<= spare;
  return constant(
      number_type(scalar),
      {facts(scalar).is_signed ? static_cast<uint64_t>(static_cast<int64_t>(bits) >> spare)
                               : bits >> spare});
}

Value floating_constant(Scalar scalar, double number) {
  if (scalar == Scalar::f32) number = static_cast<float>(number);
  uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return constant(number_type(scalar), {bits});
}

Value call(const CType& result, const std::string& function, const Values& arguments) {
  return computed(result, function + "(" + listed(arguments) + ")");
}

Value call_by_lane(const CType& result, const std::string& function, const Values& arguments) {
  if (!result.is_vector()) return call(result, function, arguments);
  std::string types;
  for (const Value& argument : arguments) {
    types += (types.empty() ? "" : ", ") + cpp_name(number_type(argument.type.scalar));
  }
  return call(
      result,
      concat("Lanes<", cpp_name(number_type(result.scalar)), "(", types, ")>::of<", function, ">"),
      arguments);
}

Value read(Value value) {
  const CType& type = value.type;
  if (type.is(Kind::uncovered)) not_covered(type.what);
  if (!value.is_object()) return value;
  if (type.is(Kind::array)) return computed(pointer_to(*type.target), address_of(value).code);
  if (value.is_constant()) return constant(type, value.bits);
  if (type.is(Kind::nothing)) return {};
  if (!value.code.empty()) return computed(type, value.code);
  if (!value.lanes.empty()) {
    const CType lane = number_type(type.scalar);
    Values lanes;
    for (const size_t i : value.lanes)
      lanes.push_back(read(part_of(value, lane, i * size_of(lane))));
    return vector_of(type, lanes);
  }
  const bool is_volatile = type.is_volatile && !type.is_vector() && !type.is_aggregate();
  return computed(type, concat(is_volatile ? "load_volatile<" : "load<", cpp_name(type), ">(",
                               value.address, ")"));
}

Value address_of(const Value& object) {
  if (object.type.is(Kind::uncovered)) not_covered(object.type.what);
  if (!object.is_object() || !object.lanes.empty()) reject("this has no address");
  if (object.variable != nullptr) object.variable->escapes = true;
  return computed(pointer_to(object.type), object.address);
}

Value part_of(const Value& object, const CType& type, size_t offset) {
  Value part = object_at(
      qualified(type, object.type),
      offset == 0 ? object.address : "(" + object.address + " + " + std::to_string(offset) + ")");
  part.variable = object.variable;
  return part;
}

Value lanes_of(const Value& vector, const std::vector<size_t>& lanes) {
  const CType type = number_type(vector.type.scalar, lanes.size());
  if (vector.is_object() && std::set(lanes.begin(), lanes.end()).size() == lanes.size()) {
    std::vector<size_t> stored = lanes;
    for (size_t& lane : stored) {
      if (!vector.lanes.empty()) lane = vector.lanes[std::min(lane, vector.lanes.size() - 1)];
    }
    Value part = part_of(vector, type, type.is_vector() ? 0 : stored[0] * size_of(type));
    if (type.is_vector()) {
      part.lanes = stored;
    } else if (!vector.code.empty()) {
      part.code = concat(vector.code, ".s[", lanes[0], "]");
    }
    return part;
  }
  const Value whole = read(vector);
  if (!type.is_vector()) {
    if (lanes[0] < whole.bits.size()) return constant(type, {whole.bits[lanes[0]]});
    return computed(type, concat(whole.code, ".s[", lanes[0], "]"));
  }
  std::string function = "swizzle<" + cpp_name(type);
  for (const size_t lane : lanes) function += ", " + std::to_string(lane);
  return call(type, function + ">", {whole});
}

Value vector_of(const CType& type, const Values& lanes) {
  std::vector<uint64_t> bits;
  for (const Value& lane : lanes) bits.insert(bits.end(), lane.bits.begin(), lane.bits.end());
  if (bits.size() == type.lanes) return constant(type, bits);
  return computed(type, cpp_name(type) + "{{" + listed(lanes) + "}}");
}

Value convert_lanes(const Value& value, Scalar scalar) {
  const CType type = number_type(scalar, value.type.lanes);
  if (type.is_floating()) value.require_64_bits();
  if (value.type.scalar == scalar) {
    Value same = value;
    same.long_long_bits = 0;
    same.type = type;
    return same;
  }
  if (auto folded = fold_conversion(value, scalar)) return *folded;
  const bool truncates = value.type.is_floating() && !type.is_floating();
  return call_by_lane(
      type, concat(truncates ? "truncate<" : "cast<", cpp_name(number_type(scalar)), ">"), {value});
}

Value convert(const Value& value, const CType& type) {
  const CType& from = value.type;
  const CType to = unqualified(type);
  if (to.is(Kind::boolean) && !from.is(Kind::boolean))
    return convert_lanes(truth(value), Scalar::u8);
  if (from.is_arithmetic() && !from.is_vector() && to.is(Kind::number)) {
    return to.is_vector() ? splat(value, to) : convert_lanes(value, to.scalar);
  }
  if (to.is_pointer() && from.is_integer() && value.is_constant() && value.bits[0] == 0) {
    return computed(to, "Ptr()");
  }
  if (from.is_pointer() && to.is_pointer()) {
    const Space a = from.target->space;
    const Space b = to.target->space;
    if (a != b && a != Space::value && b != Space::value)
      reject("a pointer can't change its address space");
  } else if (!same_type(from, to) || to.is(Kind::nothing)) {
    reject("can't convert ", describe(from), " to ", describe(to));
  }
  Value same = value;
  same.type = to;
  return same;
}

Value cast(const Value& value, const CType& type) {
  const CType& from = value.type;
  const CType address = number_type(Scalar::u64);
  if (type.is(Kind::nothing)) return {};
  if (from.is_pointer() && type.is_integer() && !type.is(Kind::boolean)) {
    return convert(call(address, "to_number", {value}), type);
  }
  if (from.is_integer() && type.is_pointer())
    return call(type, "to_pointer", {convert(value, address)});
  Value result = convert(value, type);
  result.type = unqualified(type);
  return result;
}

Value truth(const Value& value) {
  const CType& type = value.type;
  if (type.is_vector() || (!type.is_arithmetic() && !type.is_pointer())) {
    reject("a condition must be a scalar, not ", describe(type));
  }
  if (value.is_constant()) {
    return integer_constant(
        Scalar::i32, (type.is_floating() ? value.floating() != 0 : value.bits[0] != 0) ? 1 : 0);
  }
  return computed(number_type(Scalar::i32),
                  concat("isnotequal(", value.code, ", ", cpp_name(type), "())"));
}

int bits_needed(const Value& value) {
  if (value.long_long_bits != 0) return value.long_long_bits;
  if (!value.is_constant()) return facts(value.type.scalar).digits;
  int bits = 1;
  while (bits < 64 && value.bits[0] >> bits != 0) ++bits;
  return bits;
}

void write_bytes(const Value& value, char* to) {
  const size_t width = facts(value.type.scalar).bytes;
  for (uint64_t lane : value.bits) {
    if (value.type.scalar == Scalar::f32) {
      const auto narrow = static_cast<float>(as_double(lane));
      std::memcpy(&lane, &narrow, sizeof narrow);
    }
    std::memcpy(to, &lane, width);
    to += width;
  }
}

}  // namespace anygpu::host
