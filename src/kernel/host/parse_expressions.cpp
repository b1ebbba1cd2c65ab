// Expressions. The order of evaluation is that of OpenCL's compilers: from left to right, but for
// an assignment.
#include "kernel/host/builtins.h"
#include "kernel/host/operators.h"
#include "kernel/host/parser.h"
#include "kernel/host/swizzle.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

// Longer text goes into a temporary, because C++ compilers limit how deep brackets may nest.
constexpr size_t max_code_bytes = 600;

Value int_constant(bool holds) { return integer_constant(Scalar::i32, holds ? 1 : 0); }

Value dereference(const Value& pointer) {
  if (!pointer.type.is_pointer()) reject("a pointer is needed here, not ", describe(pointer.type));
  return object_at(*pointer.type.target, pointer.code);
}

// Refuses a name that the program does not declare.
[[noreturn]] void refuse_unknown(std::string_view name) {
  if (one_of(name, "asm __asm __asm__")) not_covered("inline assembly");
  for (const char* part : {"read_image", "write_image", "get_image_", "sub_group", "work_group_",
                           "_pipe", "_explicit"}) {
    if (name.find(part) != std::string_view::npos) not_covered("`", name, "`");
  }
  for (const char* prefix : {"__builtin_", "__sync_", "__atomic_", "atomic_", "memory_order_",
                             "memory_scope_", "CLK_", "intel_", "amd_", "arm_", "ndrange_"}) {
    if (starts_with(name, prefix)) not_covered("`", name, "`");
  }
  if (one_of(name,
             "to_global to_local to_private get_fence enqueue_kernel get_default_queue _Generic"))
    not_covered("`", name, "`");
  reject("`", name, "` is not declared");
}

}  // namespace

Value Parser::operand(const Value& value) {
  Value result = read(value);
  return result.code.size() > max_code_bytes ? routine_->hold(result) : result;
}

void Parser::run_after(Value& earlier, const std::string& statements) {
  if (statements.empty()) return;
  earlier = routine_->hold(earlier);
  routine_->paste(statements);
}

Value Parser::expression() {
  Value value = assignment();
  while (cursor_.accept(",")) value = operand(assignment());
  return value;
}

Value Parser::assignment() {
  const auto nesting = deeper();
  const size_t mark = routine_->mark();
  Value left = conditional_expression();
  if (!one_of(cursor_.peek().text, "= += -= *= /= %= &= |= ^= <<= >>=")) return left;
  std::string_view op = cursor_.take().text;
  op.remove_suffix(1);
  const std::string for_left = routine_->cut(mark);
  Value right = operand(assignment());
  run_after(right, for_left);
  return assign(left, op.empty() ? right : binary(op, read(left), right));
}

Value Parser::assign(const Value& object, const Value& value) {
  const CType& type = object.type;
  if (!object.is_object() || type.is(Kind::array)) reject("this can't be assigned to");
  if (type.is_const || type.space == Space::constant)
    reject("this is constant, so it can't be changed");
  Value stored = convert(value, type);
  // Reading memory again might not give what was stored.
  const bool is_variable = !object.code.empty();
  if (!is_variable) stored = routine_->hold(stored);
  routine_->store(object, stored);
  return is_variable ? read(object) : stored;
}

Value Parser::increment(const Value& object, std::string_view op, bool gives_old) {
  const Value old = routine_->hold(read(object));
  const Value changed = binary(op.substr(1), old, int_constant(true));
  assign(object, changed);
  return gives_old ? old : convert(changed, object.type);
}

Value Parser::conditional_expression() {
  Value first = binary_expression(1);
  if (!cursor_.accept("?")) return first;
  const auto nesting = deeper();
  Value test = operand(first);
  if (cursor_.peek() == ":") not_covered("`?:` with no middle operand");
  Deferred yes = deferred([&] { return expression(); });
  cursor_.expect(":");
  const Deferred no = deferred([&] { return conditional_expression(); });
  if (!test.type.is_vector()) return choose(test, yes, no);
  run_after(test, yes.statements + no.statements);
  return conditional(test, yes.value, no.value);
}

Value Parser::choose(const Value& test, const Deferred& yes, const Deferred& no) {
  if (yes.statements.empty() && no.statements.empty())
    return conditional(test, yes.value, no.value);
  const CType type = branch_type(yes.value, no.value);
  const Value result = type.is(Kind::nothing) ? Value{} : routine_->temporary(type);
  routine_->add("if (" + truth(test).code + ") {");
  for (const Deferred* branch : {&yes, &no}) {
    routine_->paste(branch->statements);
    if (result.is_object()) routine_->store(result, convert(branch->value, type));
    routine_->paste(branch == &yes ? "} else {\n" : "}\n");
  }
  return read(result);
}

Value Parser::binary_expression(int least_precedence) {
  Value left = cast_expression();
  while (true) {
    const std::string_view op = cursor_.peek().text;
    const int level = precedence(op);
    if (level < least_precedence) return left;
    const auto nesting = deeper();
    cursor_.take();
    left = operand(left);
    Deferred right = deferred([&] { return binary_expression(level + 1); });
    const bool may_skip =
        one_of(op, "&& ||") && !left.type.is_vector() && !right.value.type.is_vector();
    if (may_skip && !right.statements.empty()) {
      right.value = truth(right.value);
      const Deferred settled{"", int_constant(op == "||")};
      left = op == "||" ? choose(left, settled, right) : choose(left, right, settled);
    } else {
      run_after(left, right.statements);
      left = binary(op, left, right.value);
    }
  }
}

Value Parser::cast_expression() {
  const auto nesting = deeper();
  if (cursor_.peek() != "(" || !starts_type(1)) return unary_expression();
  cursor_.take();
  const CType type = type_name();
  cursor_.expect(")");
  if (cursor_.peek() == "{") return postfix(compound_literal(type));
  if (type.is_vector() && !starts_type(1) && cursor_.accept("("))
    return postfix(vector_literal(type, ")"));
  return cast(operand(cast_expression()), type);
}

Value Parser::unary_expression() {
  const std::string_view op = cursor_.peek().text;
  if (one_of(op, "sizeof vec_step _Alignof __alignof__ __alignof"))
    return measure(cursor_.take().text);
  if (!one_of(op, "++ -- & * + - ~ !")) return postfix(primary());
  cursor_.take();
  const Value value = cast_expression();
  if (op.size() == 2) return increment(value, op, false);
  if (op == "&") return address_of(value);
  return op == "*" ? dereference(operand(value)) : unary(op, operand(value));
}

CType Parser::unevaluated(Value (Parser::*parse)()) {
  const size_t mark = routine_->mark();
  const size_t barriers = routine_->summary().barriers;
  CType type = (this->*parse)().type;
  routine_->cut(mark);
  routine_->forget_barriers_after(barriers);
  return type;
}

Value Parser::measure(std::string_view op) {
  const size_t start = cursor_.position();
  std::optional<CType> type;
  if (cursor_.peek() == "(" && starts_type(1)) {
    cursor_.take();
    type = type_name();
    cursor_.expect(")");
  }
  if (!type || cursor_.peek() == "{") {
    cursor_.move_to(start);
    type = unevaluated(&Parser::cast_expression);
  }
  if (op == "vec_step") return integer_constant(Scalar::i32, type->lanes == 3 ? 4 : type->lanes);
  return integer_constant(Scalar::u64, op == "sizeof" ? size_of(*type) : alignment_of(*type));
}

Value Parser::postfix(Value value) {
  while (true) {
    if (cursor_.accept("[")) {
      value = subscript(std::move(value));
    } else if (cursor_.accept(".")) {
      value = member(std::move(value));
    } else if (cursor_.accept("->")) {
      value = member(dereference(operand(value)));
    } else if (cursor_.peek() == "++" || cursor_.peek() == "--") {
      value = increment(value, cursor_.take().text, true);
    } else {
      return value;
    }
  }
}

Value Parser::subscript(Value base) {
  if (base.type.is_vector()) {
    if (!base.is_object() || !base.lanes.empty()) base = routine_->materialize(read(base));
    base = computed(pointer_to(qualified(number_type(base.type.scalar), base.type)),
                    address_of(base).code);
  }
  base = operand(base);
  const Deferred index = deferred([&] { return expression(); });
  cursor_.expect("]");
  run_after(base, index.statements);
  return dereference(binary("+", base, index.value));
}

Value Parser::member(Value base) {
  const std::string_view name = cursor_.take_name();
  if (base.type.is_vector())
    return lanes_of(base.is_object() ? base : operand(base), swizzle_lanes(name, base.type.lanes));
  if (base.type.is(Kind::record)) size_of(base.type);
  const auto path =
      base.type.is(Kind::record) ? base.type.record->path_to(name) : std::vector<size_t>();
  if (path.empty()) reject(describe(base.type), " has no member `", name, "`");
  if (!base.is_object()) base = routine_->materialize(base);
  for (const size_t index : path) {
    const Member& found = base.type.record->members[index];
    base = part_of(base, found.type, found.offset);
  }
  return base;
}

Value Parser::primary() {
  const Token& token = cursor_.peek();
  if (token.kind == Token::Kind::string) return text_object(string_bytes());
  if (token.kind == Token::Kind::number)
    return number_literal(cursor_.take().text, dialect_.floating_literal);
  if (token.kind == Token::Kind::character) return character_literal(cursor_.take().text);
  if (cursor_.accept("(")) {
    if (cursor_.peek() == "{") not_covered("statement expressions");
    Value value = expression();
    cursor_.expect(")");
    return value;
  }
  if (token == "^") not_covered("blocks");
  if (!token.is_word() || starts_type()) cursor_.fail_expecting("an expression");
  const std::string_view name = cursor_.take().text;
  if (cursor_.peek() == "(") return call_expression(name);
  const Symbol* symbol = find_name(name);
  if (symbol == nullptr) {
    if (name == "true" || name == "false")
      return constant(boolean_type(), {name == "true" ? 1U : 0U});
    if (one_of(name, "__func__ __FUNCTION__") && body_->definition != nullptr)
      return text_object(body_->definition->declarator.name);
    refuse_unknown(name);
  }
  if (symbol->function != nullptr) reject("the function `", name, "` can only be called");
  if (symbol->owner != nullptr && symbol->owner != routine_) {
    if (!symbol->value.is_constant()) reject("`", name, "` is not a constant");
    return read(symbol->value);
  }
  return symbol->value;
}

Value Parser::call_expression(std::string_view name) {
  if (one_of(name, "asm __asm __asm__ _Generic __builtin_offsetof __builtin_astype"))
    refuse_unknown(name);
  const Symbol* symbol = find_name(name);
  if (symbol != nullptr && symbol->function == nullptr) reject("`", name, "` is not a function");
  Definition* function = symbol == nullptr ? nullptr : symbol->function;
  cursor_.expect("(");
  Values arguments = argument_list(")");
  const size_t mark = routine_->mark();
  if (function == nullptr || function->state == Definition::State::declared) {
    auto result = call_memory_builtin(*routine_, name, arguments);
    const bool needs_work_item = result.has_value() || mark != routine_->mark();
    if (in_constant_ && needs_work_item) reject("a constant can't come from ", name, "()");
    if (!result) result = call_arithmetic_builtin(*routine_, name, arguments);
    if (result) return *result;
    if (function == nullptr) refuse_unknown(name);
  }
  if (in_constant_ || body_->definition == nullptr)
    reject("a constant can't come from ", name, "()");
  return call_function(*function, std::move(arguments));
}

Values Parser::argument_list(std::string_view close) {
  Values arguments;
  while (!cursor_.accept(close)) {
    Deferred next = deferred([&] { return assignment(); });
    if (!next.statements.empty()) {
      for (Value& earlier : arguments) earlier = routine_->hold(earlier);
      routine_->paste(next.statements);
    }
    arguments.push_back(std::move(next.value));
    if (cursor_.peek() == close) continue;
    if (!cursor_.accept(",")) cursor_.expect(close);
    if (close == ")" && cursor_.peek() == close) cursor_.fail_expecting("an expression");
  }
  return arguments;
}

int64_t Parser::constant_integer() {
  const Value value = read(conditional_expression());
  if (!value.is_constant() || !value.type.is_integer())
    reject("an integer constant is needed here");
  return value.integer();
}

}  // namespace anygpu::host
