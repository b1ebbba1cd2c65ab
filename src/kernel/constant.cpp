#include "kernel/constant.h"

#include <array>
#include <cstdlib>
#include <string>

namespace anygpu {
namespace {

struct Value {
  uint64_t bits = 0;
  bool is_unsigned = false;

  int64_t as_signed() const { return static_cast<int64_t>(bits); }
};

Value truth(bool holds) { return {holds ? 1U : 0U, false}; }

constexpr std::array<std::string_view, 10> operators_by_precedence = {
    "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};

Value divide(Value a, Value b, bool remainder) {
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  // Division by zero is legal in a branch that is not taken; elsewhere the compiler reports it.
  if (b.bits == 0) return {0, is_unsigned};
  if (is_unsigned) return {remainder ? a.bits % b.bits : a.bits / b.bits, true};
  if (b.as_signed() == -1) return {remainder ? 0 : 0 - a.bits, false};
  const int64_t result = remainder ? a.as_signed() % b.as_signed() : a.as_signed() / b.as_signed();
  return {static_cast<uint64_t>(result), false};
}

Value apply(std::string_view op, Value a, Value b) {
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  const bool less = is_unsigned ? a.bits < b.bits : a.as_signed() < b.as_signed();
  const bool equal = a.bits == b.bits;
  if (op == "||") return truth(a.bits != 0 || b.bits != 0);
  if (op == "&&") return truth(a.bits != 0 && b.bits != 0);
  if (op == "==" || op == "!=") return truth(equal == (op == "=="));
  if (op == "<" || op == ">=") return truth(less == (op == "<"));
  if (op == "<=" || op == ">") return truth((less || equal) == (op == "<="));
  if (op == "/" || op == "%") return divide(a, b, op == "%");
  const uint64_t shift = b.bits & 63U;
  if (op == "<<") return {a.bits << shift, a.is_unsigned};
  if (op == ">>") {
    return {a.is_unsigned ? a.bits >> shift : static_cast<uint64_t>(a.as_signed() >> shift),
            a.is_unsigned};
  }
  if (op == "|") return {a.bits | b.bits, is_unsigned};
  if (op == "^") return {a.bits ^ b.bits, is_unsigned};
  if (op == "&") return {a.bits & b.bits, is_unsigned};
  if (op == "*") return {a.bits * b.bits, is_unsigned};
  return {op == "+" ? a.bits + b.bits : a.bits - b.bits, is_unsigned};
}

class Evaluator {
 public:
  explicit Evaluator(const Tokens& tokens) : tokens_(tokens) {}

  std::optional<int64_t> run() {
    const Value value = conditional(0);
    if (!valid_ || at_ != tokens_.size()) return std::nullopt;
    return value.as_signed();
  }

 private:
  bool accept(std::string_view symbols) {
    if (!valid_ || at_ >= tokens_.size() || !one_of(tokens_[at_].text, symbols)) return false;
    ++at_;
    return true;
  }

  Value conditional(int depth) {
    const Value test = binary(0, depth);
    if (!accept("?")) return test;
    const Value yes = conditional(depth + 1);
    valid_ = accept(":");
    const Value no = conditional(depth + 1);
    return {test.bits != 0 ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
  }

  Value binary(size_t level, int depth) {
    if (level == operators_by_precedence.size()) return unary(depth);
    Value left = binary(level + 1, depth);
    while (accept(operators_by_precedence[level])) {
      const std::string_view op = tokens_[at_ - 1].text;
      left = apply(op, left, binary(level + 1, depth));
    }
    return left;
  }

  Value unary(int depth) {
    valid_ = valid_ && depth <= max_constant_depth && at_ < tokens_.size();
    if (!valid_) return {};
    const Token& token = tokens_[at_++];
    if (token == "(") {
      const Value inner = conditional(depth + 1);
      valid_ = accept(")");
      return inner;
    }
    if (!one_of(token.text, "+ - ~ !")) return literal(token);
    const Value operand = unary(depth + 1);
    if (token == "!") return truth(operand.bits == 0);
    if (token == "~") return {~operand.bits, operand.is_unsigned};
    return apply(token.text, {}, operand);
  }

  Value literal(const Token& token) {
    if (token.kind == Token::Kind::character && token.text.size() == 3) {
      return {static_cast<uint8_t>(token.text[1]), false};
    }
    const std::string text(token.text);
    char* end = nullptr;
    const uint64_t bits = std::strtoull(text.c_str(), &end, 0);
    const std::string_view suffix(end);
    valid_ = token.kind == Token::Kind::number &&
             suffix.find_first_not_of("uUlL") == std::string_view::npos;
    return {bits, suffix.find_first_of("uU") != std::string_view::npos || (bits >> 63U) != 0};
  }

  const Tokens& tokens_;
  size_t at_ = 0;
  bool valid_ = true;
};

}  // namespace

std::optional<int64_t> evaluate_constant(const Tokens& tokens) { return Evaluator(tokens).run(); }

}  // namespace anygpu
