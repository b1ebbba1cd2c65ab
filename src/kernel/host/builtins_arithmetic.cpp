#include <array>

#include "kernel/host/builtins.h"
#include "kernel/host/operators.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

enum class Domain : uint8_t { floating, integer, any };

// A signature has a letter for the result, then one for each parameter:
//   g  the type that the arguments have in common    i  int, with as many lanes
//   u  unsigned, of the same width                   w  of twice the width
//   r  the result of comparing two g                 f  floating, of the same width
//   s  one lane of g                                 b  a single int
//   G, I  a pointer through which a g or an i is stored
struct Family {
  Domain domain;
  std::string_view signature;
  bool by_lane;
  std::string_view names;
};

constexpr std::array<Family, 22> families = {{
    {Domain::floating, "gg", true,
     "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erf erfc exp "
     "exp2 exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi "
     "sqrt tan tanh tanpi tgamma trunc degrees radians sign"},
    {Domain::floating, "ggg", true,
     "atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder "
     "step"},
    {Domain::floating, "gggg", true, "fma mad mix smoothstep"},
    {Domain::floating, "ggi", true, "ldexp pown rootn"},
    {Domain::floating, "ig", true, "ilogb"},
    {Domain::floating, "ggG", true, "fract modf sincos"},
    {Domain::floating, "ggI", true, "frexp lgamma_r"},
    {Domain::floating, "gggI", true, "remquo"},
    {Domain::floating, "rg", true, "isfinite isinf isnan isnormal signbit"},
    {Domain::floating, "rgg", true,
     "isequal isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered "
     "isunordered"},
    {Domain::floating, "sg", false, "length"},
    {Domain::floating, "sgg", false, "dot distance"},
    {Domain::floating, "gg", false, "normalize"},
    {Domain::integer, "ug", true, "abs"},
    {Domain::integer, "ugg", true, "abs_diff"},
    {Domain::integer, "gg", true, "clz ctz popcount"},
    {Domain::integer, "ggg", true, "add_sat sub_sat hadd rhadd mul_hi rotate"},
    {Domain::integer, "gggg", true, "mad_hi mad_sat"},
    {Domain::integer, "wgu", true, "upsample"},
    {Domain::integer, "bg", false, "any all"},
    {Domain::any, "ggg", true, "min max"},
    {Domain::any, "gggg", true, "clamp bitselect"},
}};

// Those that need more than a row: another name in C++, or a narrower domain.
struct Special {
  std::string_view name;
  const char* function;
  Family family;
};

constexpr std::array<Special, 8> specials = {{
    {"mul24", "multiply", {Domain::integer, "ggg", true, ""}},
    {"mad24", "mad", {Domain::integer, "gggg", true, ""}},
    {"nan", "nan", {Domain::integer, "fu", true, ""}},
    {"cross", "cross", {Domain::floating, "ggg", false, ""}},
    {"native_divide", "divide", {Domain::floating, "ggg", true, ""}},
    {"half_divide", "divide", {Domain::floating, "ggg", true, ""}},
    {"native_recip", "recip", {Domain::floating, "gg", true, ""}},
    {"half_recip", "recip", {Domain::floating, "gg", true, ""}},
}};

// The exact function serves for the one that may be less so.
std::string_view exact_name(std::string_view name) {
  const size_t split = name.find('_');
  if (split == std::string_view::npos) return name;
  const std::string_view prefix = name.substr(0, split);
  const std::string_view rest = name.substr(split + 1);
  if (prefix == "fast" && one_of(rest, "length distance normalize")) return rest;
  const bool has_twin = one_of(rest, "cos exp exp2 exp10 log log2 log10 powr rsqrt sin sqrt tan");
  return has_twin && one_of(prefix, "native half") ? rest : name;
}

CType generic_type(std::string_view name, const Family& family, const Values& arguments) {
  CType type = arguments[0].type;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const CType& other = arguments[i].type;
    if (family.signature[i + 1] == 'g' && !same_type(type, other)) type = common_type(type, other);
  }
  if (!type.is(Kind::number) || one_of(name, "mul24 mad24")) type = promoted(type);
  if (family.domain == Domain::floating && type.is_integer()) type = number_type(Scalar::f64);
  const bool fits =
      family.domain == Domain::any || (family.domain == Domain::floating) == type.is_floating();
  if (!fits || (name == "cross" && type.lanes != 3 && type.lanes != 4) ||
      (name == "upsample" && type.scalar > Scalar::u32) ||
      (name == "nan" && type.scalar < Scalar::i32)) {
    reject(name, "() does not take ", describe(type));
  }
  return type;
}

CType type_for(char letter, const CType& generic) {
  const ScalarFacts& lane = facts(generic.scalar);
  switch (letter) {
    case 'i':
    case 'I':
    case 'r':
      return number_type(Scalar::i32, generic.lanes);
    case 'u':
      return number_type(integer_scalar(lane.bytes, false), generic.lanes);
    case 'w':
      return number_type(integer_scalar(2 * lane.bytes, lane.is_signed), generic.lanes);
    case 'f':
      return number_type(lane.bytes == 4 ? Scalar::f32 : Scalar::f64, generic.lanes);
    case 's':
      return number_type(generic.scalar);
    case 'b':
      return number_type(Scalar::i32);
    default:
      return generic;
  }
}

Value call_family(Routine& routine, std::string_view name, std::string function,
                  const Family& family, const Values& arguments) {
  const std::string_view letters = family.signature;
  expect_arguments(name, arguments, letters.size() - 1);
  const CType generic = generic_type(name, family, arguments);
  const CType result = type_for(letters[0], generic);
  const bool stores = letters.back() == 'G' || letters.back() == 'I';
  Values operands;
  for (size_t i = 0; i < arguments.size() - (stores ? 1 : 0); ++i) {
    const Value operand = convert(arguments[i], type_for(letters[i + 1], generic));
    operands.push_back(stores ? routine.hold(operand) : operand);
  }
  if (stores) {
    const Value& pointer = arguments.back();
    const CType stored = type_for(letters.back(), generic);
    if (!pointer.type.is_pointer() || !same_type(*pointer.type.target, stored)) {
      reject("the last argument of ", name, "() must point to ", describe(stored));
    }
    routine.store(object_at(stored, pointer.code),
                  call_by_lane(stored, function + "_stored", operands));
  }
  if (!family.by_lane) return call(result, function, operands);
  if (letters[0] == 'w') function += concat("<", cpp_name(number_type(result.scalar)), ">");
  const Value value = call_by_lane(result, function, operands);
  return letters[0] == 'r' ? as_relation(value, generic) : value;
}

Value call_select(const Values& arguments) {
  expect_arguments("select", arguments, 3);
  const CType& first = arguments[0].type;
  const CType type =
      same_type(first, arguments[1].type) ? first : common_type(first, arguments[1].type);
  const Value& test = arguments[2];
  if (test.type.is_vector()) return conditional(test, arguments[1], arguments[0]);
  if (!type.is_arithmetic() || type.is_vector())
    reject("select() needs a mask with as many lanes as it chooses from");
  return call(type, "select_scalar",
              {convert(arguments[0], type), convert(arguments[1], type), truth(test)});
}

Value call_shuffle(std::string_view name, const Values& arguments) {
  expect_arguments(name, arguments, name == "shuffle" ? 2 : 3);
  const CType& source = arguments[0].type;
  const CType& mask = arguments.back().type;
  if (!source.is_vector() || !mask.is_vector() || !mask.is_integral() || source.lanes == 3 ||
      !same_type(source, arguments[arguments.size() - 2].type)) {
    reject(name, "() takes vectors of 2, 4, 8 or 16, the last of integers");
  }
  return call(number_type(source.scalar, mask.lanes), std::string(name), arguments);
}

std::optional<Value> call_reinterpret(std::string_view name, const Values& arguments) {
  const auto type = builtin_type(name.substr(3));
  if (!type || !type->is(Kind::number)) return std::nullopt;
  expect_arguments(name, arguments, 1);
  const CType& from = arguments[0].type;
  if (from.is_aggregate() || size_of(from) != size_of(*type))
    reject(name, "() does not take ", describe(from));
  return call(*type, concat("reinterpret<", cpp_name(*type), ">"), arguments);
}

std::optional<Value> call_conversion(std::string_view name, const Values& arguments) {
  std::string_view rest = name.substr(std::string_view("convert_").size());
  const std::string_view mode = take_rounding(rest);
  const bool saturates = rest.size() > 4 && rest.substr(rest.size() - 4) == "_sat";
  const auto element = builtin_element(rest.substr(0, rest.size() - (saturates ? 4 : 0)));
  if (!element || (saturates && facts(element->scalar).is_floating)) return std::nullopt;
  const CType to = number_type(element->scalar, element->lanes);
  const std::string lane = cpp_name(number_type(to.scalar));
  expect_arguments(name, arguments, 1);
  Value value = arguments[0];
  const CType from = value.type;
  if (!from.is_arithmetic() || from.lanes != to.lanes)
    reject(name, "() does not take ", describe(from));

  if (to.is_floating()) {
    if (mode.empty() || mode == "rte") return convert_lanes(value, to.scalar);
    const Scalar exact =
        from.is_floating() ? Scalar::f64 : integer_scalar(8, facts(from.scalar).is_signed);
    return call_by_lane(to, concat("to_floating<", lane, ", ", mode, ">"),
                        {convert_lanes(value, exact)});
  }
  if (from.is_floating() && !mode.empty())
    value = call_by_lane(from, concat("to_whole<", mode, ">"), {value});
  if (!saturates) return convert_lanes(value, to.scalar);
  return call_by_lane(
      to, concat(from.is_floating() ? "saturate_floating<" : "saturate_integer<", lane, ">"),
      {value});
}

}  // namespace

void expect_arguments(std::string_view name, const Values& arguments, size_t count) {
  if (arguments.size() == count) return;
  reject(name, "() takes ", count, count == 1 ? " argument" : " arguments", ", not ",
         arguments.size());
}

std::string_view take_rounding(std::string_view& name) {
  if (name.size() < 4 || !one_of(name.substr(name.size() - 4), "_rte _rtz _rtp _rtn")) return {};
  const std::string_view mode = name.substr(name.size() - 3);
  name.remove_suffix(4);
  return mode;
}

std::optional<Value> call_arithmetic_builtin(Routine& routine, std::string_view name,
                                             const Values& arguments) {
  if (starts_with(name, "as_")) return call_reinterpret(name, arguments);
  if (starts_with(name, "convert_")) return call_conversion(name, arguments);
  if (name == "select") return call_select(arguments);
  if (one_of(name, "shuffle shuffle2")) return call_shuffle(name, arguments);
  for (const Special& special : specials) {
    if (special.name == name)
      return call_family(routine, name, special.function, special.family, arguments);
  }
  const std::string function(exact_name(name));
  for (const Family& family : families) {
    if (one_of(function, family.names))
      return call_family(routine, name, function, family, arguments);
  }
  return std::nullopt;
}

}  // namespace anygpu::host
