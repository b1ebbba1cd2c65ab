#include "kernel/host/operators.h"

#include <algorithm>
#include <array>

#include "kernel/host/refusal.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

enum class Family : uint8_t { logical, bitwise, comparison, shift, arithmetic };

struct Operator {
  std::string_view text;
  int precedence;
  Family family;
  const char* function;
};

constexpr std::array<Operator, 18> operators = {{{"||", 1, Family::logical, "either"},
                                                 {"&&", 2, Family::logical, "both"},
                                                 {"|", 3, Family::bitwise, "bit_or"},
                                                 {"^", 4, Family::bitwise, "bit_xor"},
                                                 {"&", 5, Family::bitwise, "bit_and"},
                                                 {"==", 6, Family::comparison, "isequal"},
                                                 {"!=", 6, Family::comparison, "isnotequal"},
                                                 {"<", 7, Family::comparison, "isless"},
                                                 {">", 7, Family::comparison, "isgreater"},
                                                 {"<=", 7, Family::comparison, "islessequal"},
                                                 {">=", 7, Family::comparison, "isgreaterequal"},
                                                 {"<<", 8, Family::shift, "shift_left"},
                                                 {">>", 8, Family::shift, "shift_right"},
                                                 {"+", 9, Family::arithmetic, "add"},
                                                 {"-", 9, Family::arithmetic, "subtract"},
                                                 {"*", 10, Family::arithmetic, "multiply"},
                                                 {"/", 10, Family::arithmetic, "divide"},
                                                 {"%", 10, Family::bitwise, "modulo"}}};

const Operator* find_operator(std::string_view text) {
  for (const Operator& op : operators) {
    if (op.text == text) return &op;
  }
  return nullptr;
}

Value int_constant(int number) {
  return integer_constant(Scalar::i32, static_cast<uint64_t>(number));
}

template <class T>
Value fold_comparison(std::string_view op, T a, T b) {
  const bool holds = op == "!=" ? a != b
                                : (op[0] == '<' && a < b) || (op[0] == '>' && a > b) ||
                                      (op.back() == '=' && a == b);
  return int_constant(holds ? 1 : 0);
}

template <class T>
T fold_arithmetic(std::string_view op, T a, T b) {
  return op == "+" ? a + b : op == "-" ? a - b : op == "*" ? a * b : a / b;
}

uint64_t fold_integer(std::string_view op, const Value& left, const Value& right) {
  const ScalarFacts& type = facts(left.type.scalar);
  const uint64_t a = left.bits[0];
  const uint64_t b = right.bits[0];
  const uint64_t shift = b & (8 * type.bytes - 1);
  if (op == "<<") return a << shift;
  if (op == ">>")
    return type.is_signed ? static_cast<uint64_t>(left.integer() >> shift) : a >> shift;
  if (one_of(op, "& | ^")) return op == "&" ? a & b : op == "|" ? a | b : a ^ b;
  if (one_of(op, "+ - *")) return fold_arithmetic(op, a, b);
  if (b == 0) return 0;
  const uint64_t quotient = !type.is_signed ? a / b
                            : right.integer() == -1
                                ? 0 - a
                                : static_cast<uint64_t>(left.integer() / right.integer());
  return op == "/" ? quotient : a - quotient * b;
}

// Array sizes and case labels need constants, and tables of them are compiled as plain bytes.
Value fold(const Operator& op, const Value& a, const Value& b) {
  const Scalar scalar = a.type.scalar;
  if (op.family == Family::comparison) {
    if (a.type.is_floating()) return fold_comparison(op.text, a.floating(), b.floating());
    if (facts(scalar).is_signed) return fold_comparison(op.text, a.integer(), b.integer());
    return fold_comparison(op.text, a.bits[0], b.bits[0]);
  }
  if (!a.type.is_floating()) return integer_constant(scalar, fold_integer(op.text, a, b));
  return floating_constant(scalar, fold_arithmetic(op.text, a.floating(), b.floating()));
}

// As an index, i + 1 need not wrap: it would only do so 2^31 elements away. Kept apart, the
// constant becomes part of the address, which made a five-point stencil a fifth faster.
void note_addend(Value& sum, std::string_view op, const Value& a, const Value& b) {
  constexpr uint64_t max_addend = 1024;
  if (!one_of(op, "+ -") || !same_type(a.type, number_type(Scalar::i32))) return;
  if (!b.is_constant() || b.bits[0] > max_addend) return;
  sum.stem = a.code;
  sum.addend = op == "+" ? b.integer() : -b.integer();
}

Value pointer_operation(const Operator& op, const Value& left, const Value& right) {
  const CType offset = number_type(Scalar::i64);
  const Value& pointer = left.type.is_pointer() ? left : right;
  const Value& other = left.type.is_pointer() ? right : left;
  if (op.family == Family::comparison) {
    const CType address = number_type(Scalar::u64);
    return binary(op.text, cast(left, address), cast(right, address));
  }
  const Value size = integer_constant(Scalar::i64, pointee_size(pointer.type));
  if (op.text == "-" && other.type.is_pointer()) {
    return binary("/", computed(offset, concat("i64(", left.code, " - ", right.code, ")")), size);
  }
  if (!other.type.is_integer() || !(op.text == "+" || (op.text == "-" && left.type.is_pointer()))) {
    reject("can't apply `", op.text, "` to ", describe(left.type), " and ", describe(right.type));
  }
  // The pointer in between may be outside its array, which is wrong if C++ can see the array.
  const Space space = pointer.type.target->space;
  if (other.addend != 0 && (space == Space::global || space == Space::local)) {
    const Value close = pointer_operation(op, pointer, computed(other.type, other.stem));
    return pointer_operation(op, close,
                             integer_constant(Scalar::i64, static_cast<uint64_t>(other.addend)));
  }
  const Value count = convert(other, offset);
  return call(pointer.type, "advance", {pointer, op.text == "-" ? unary("-", count) : count, size});
}

Value short_circuit(std::string_view op, const Value& left, const Value& right) {
  if (left.is_constant()) return (left.bits[0] != 0) == (op == "||") ? left : right;
  // A guard such as `i > 0 && i < n` is faster as one branch. Only reading memory can fail.
  constexpr size_t max_cheap_bytes = 80;
  const bool is_cheap =
      right.code.size() <= max_cheap_bytes && right.code.find("load") == std::string::npos;
  if (is_cheap) return call(left.type, op == "||" ? "bit_or" : "bit_and", {left, right});
  return computed(left.type, concat("i32(", left.code, " ", op, " ", right.code, ")"));
}

Value operate(const Operator& op, const Value& left, const Value& right) {
  const bool has_vector = left.type.is_vector() || right.type.is_vector();
  if (op.family == Family::logical && !has_vector)
    return short_circuit(op.text, truth(left), truth(right));
  if (left.type.is_pointer() || right.type.is_pointer()) return pointer_operation(op, left, right);

  const bool is_shift = op.family == Family::shift;
  if ((is_shift || op.family == Family::bitwise) &&
      !(left.type.is_integral() && right.type.is_integral())) {
    reject("`", op.text, "` needs integers, not ", describe(left.type), " and ",
           describe(right.type));
  }
  const CType type = is_shift ? promoted(left.type) : common_type(left.type, right.type);
  const Value a = convert(left, type);
  const Value b = convert(is_shift ? convert_lanes(right, type.scalar) : right, type);
  if (a.is_constant() && b.is_constant() && !has_vector) return fold(op, a, b);
  if (op.family != Family::logical && op.family != Family::comparison) {
    Value result = call_by_lane(type, op.function, {a, b});
    note_addend(result, op.text, a, b);
    return result;
  }
  return as_relation(call_by_lane(number_type(Scalar::i32, type.lanes), op.function, {a, b}), type);
}

// The low 64 bits of a sum, a product or a mask don't depend on the higher ones. Other results do.
int long_long_bits(std::string_view op, const Value& left, const Value& right) {
  const int a = bits_needed(left);
  const int b = bits_needed(right);
  if (op == "*") return std::min(a + b, 128);
  if (op == "+") return std::min(std::max(a, b) + 1, 128);
  if (op == "&") return std::min(a, b);
  if (one_of(op, "- | ^")) return std::max(a, b);
  if (op == "<<") {
    if (left.long_long_bits == 0) return 0;
    return std::min(a + (right.is_constant() ? static_cast<int>(right.bits[0] & 127U) : 63), 128);
  }
  left.require_64_bits();
  right.require_64_bits();
  return one_of(op, "/ %") ? a : op == ">>" ? left.long_long_bits : 0;
}

}  // namespace

int precedence(std::string_view op) {
  const Operator* found = find_operator(op);
  return found == nullptr ? 0 : found->precedence;
}

Value unary(std::string_view op, const Value& operand) {
  if (op == "!") return binary("==", operand, int_constant(0));
  Value number = convert(operand, promoted(operand.type));
  const CType& type = number.type;
  if (op == "+") return number;
  if (op == "~") return binary("^", number, int_constant(-1));
  if (!number.is_constant() || type.is_vector()) return call_by_lane(type, "negate", {number});
  return type.is_floating() ? floating_constant(type.scalar, -number.floating())
                            : integer_constant(type.scalar, 0 - number.bits[0]);
}

Value binary(std::string_view op, const Value& left, const Value& right) {
  Value result = operate(*find_operator(op), left, right);
  if ((left.long_long_bits != 0 || right.long_long_bits != 0) && result.type.is_integer()) {
    result.long_long_bits = long_long_bits(op, left, right);
  }
  return result;
}

Value as_relation(const Value& truths, const CType& operand) {
  if (!operand.is_vector()) return truths;
  const CType type = relation_type(operand);
  return call_by_lane(type, concat("mask<", cpp_name(number_type(type.scalar)), ">"), {truths});
}

CType branch_type(const Value& yes, const Value& no) {
  if (yes.type.is_arithmetic() && no.type.is_arithmetic()) return common_type(yes.type, no.type);
  if (yes.type.is(Kind::nothing) || no.type.is(Kind::nothing)) return {};
  const bool says_more =
      no.type.is_pointer() && (!yes.type.is_pointer() || yes.type.target->is(Kind::nothing));
  return says_more ? no.type : yes.type;
}

Value conditional(const Value& test, const Value& yes, const Value& no) {
  CType type = branch_type(yes, no);
  if (test.type.is_vector()) {
    if (!type.is_vector() && same_type(yes.type, no.type)) type = yes.type;
    if (!test.type.is_integral() || !type.is(Kind::number) ||
        (type.is_vector() && type.lanes != test.type.lanes)) {
      reject("a condition of ", describe(test.type), " can't choose between ", describe(type), "s");
    }
    type.lanes = test.type.lanes;
    return call_by_lane(type, "select_lane", {convert(no, type), convert(yes, type), test});
  }
  const Value holds = truth(test);
  if (type.is(Kind::nothing)) return {};
  const Value first = convert(yes, type);
  const Value second = convert(no, type);
  if (holds.is_constant()) return holds.bits[0] != 0 ? first : second;
  return computed(type, concat("(", holds.code, " ? ", first.code, " : ", second.code, ")"));
}

}  // namespace anygpu::host
