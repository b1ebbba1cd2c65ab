// Statements. Every break, continue and case becomes a goto, because the C++ for a condition may
// need statements of its own.
#include "kernel/host/operators.h"
#include "kernel/host/parser.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

// An innermost loop that counts up to no more than this is unrolled, and can't be interrupted.
constexpr int64_t max_short_loop = 32;
constexpr size_t max_unrolled_bytes = 2000;
// A C++ compiler's time grows faster than a chain does: GCC takes ten seconds over one this long.
constexpr size_t max_chain = 4096;

}  // namespace

void Parser::statement() {
  const auto nesting = deeper();
  labels();
  const std::string_view word = cursor_.peek().text;
  if (word == "}") return;  // after a label
  if (cursor_.accept(";")) return;
  if (cursor_.accept("{")) {
    block();
  } else if (cursor_.accept("if")) {
    if_statement();
  } else if (cursor_.accept("for") || cursor_.accept("while")) {
    loop(word == "for");
  } else if (cursor_.accept("do")) {
    do_loop();
  } else if (cursor_.accept("switch")) {
    switch_statement();
  } else if (one_of(word, "break continue goto return")) {
    jump(cursor_.take().text);
    cursor_.expect(";");
  } else if (starts_type() || word == "_Static_assert") {
    declaration();
  } else {
    expression();
    cursor_.expect(";");
  }
  routine_->settle();
}

void Parser::block() {
  body_->scopes.emplace_back();
  const size_t opened = routine_->open_scope();
  while (!cursor_.accept("}")) statement();
  routine_->close_scope(opened);
  body_->scopes.pop_back();
}

// Also passes over a statement's attributes, which are hints.
void Parser::labels() {
  while (true) {
    if (cursor_.peek() == "__attribute__") {
      const size_t start = cursor_.position();
      Attributes hints;
      attributes(hints);
      if (starts_type()) return cursor_.move_to(start);
    } else if (cursor_.peek() == "case" || cursor_.peek() == "default") {
      const bool is_case = cursor_.take() == "case";
      Switch* within = body_->nearest_switch;
      if (within == nullptr) reject("this label is not in a switch");
      const std::string label = routine_->new_label();
      bool is_new = true;
      if (is_case) {
        const Value value =
            integer_constant(within->type.scalar, static_cast<uint64_t>(constant_integer()));
        if (cursor_.peek() == "...") not_covered("ranges of cases");
        is_new = within->cases
                     .emplace(value.bits[0], concat("case ", value.code, ": goto ", label, ";\n"))
                     .second;
      } else {
        is_new = std::exchange(within->otherwise, label).empty();
      }
      if (!is_new) reject("the switch already has this case");
      cursor_.expect(":");
      routine_->place_label(label);
    } else if (cursor_.peek().is_word() && cursor_.peek(1) == ":") {
      const std::string_view name = cursor_.take().text;
      Label& label = user_label(name);
      if (std::exchange(label.is_placed, true)) reject("the label `", name, "` is defined twice");
      cursor_.take();
      routine_->place_label(label.name);
    } else {
      return;
    }
  }
}

Parser::Label& Parser::user_label(std::string_view name) {
  Label& label = body_->labels[name];
  if (label.name.empty()) label.name = routine_->new_label();
  return label;
}

std::string Parser::condition() {
  std::string code = truth(operand(expression())).code;
  routine_->settle();
  return code;
}

// A chain of `else if` is kept flat, so it does not count as nesting.
void Parser::if_statement() {
  const std::string end = routine_->new_label();
  bool has_else = false;
  size_t tests = 0;
  do {
    if (++tests > max_chain) not_covered("a chain of over ", max_chain, " `else if`");
    cursor_.expect("(");
    routine_->add("if (" + condition() + ") {");
    cursor_.expect(")");
    statement();
    has_else = cursor_.accept("else");
    routine_->paste(has_else ? "goto " + end + ";\n}\n" : "}\n");
  } while (has_else && cursor_.accept("if"));
  if (has_else) statement();
  routine_->place_label(end);
}

// The `i` of `i < 16; i++)` here, if that is what comes next. The cursor stays.
const Variable* Parser::short_loop_counter() {
  const Token& counter = cursor_.peek();
  const Symbol* symbol = find_name(counter.text);
  if (symbol == nullptr || !symbol->value.type.is_integer() ||
      !one_of(cursor_.peek(1).text, "< <="))
    return nullptr;
  const size_t start = cursor_.position();
  const size_t barriers = routine_->summary().barriers;
  cursor_.move_to(start + 2);
  const Value limit = deferred([&] { return binary_expression(precedence("<") + 1); }).value;
  routine_->forget_barriers_after(barriers);
  const auto comes = [&](std::string_view first, std::string_view second) {
    return cursor_.peek() == ";" && cursor_.peek(1) == first && cursor_.peek(2) == second &&
           cursor_.peek(3) == ")";
  };
  const bool is_short = limit.is_constant() && limit.type.is_integer() &&
                        limit.bits[0] <= max_short_loop &&
                        (comes(counter.text, "++") || comes("++", counter.text));
  cursor_.move_to(start);
  return is_short ? symbol->value.variable : nullptr;
}

void Parser::loop(bool is_for) {
  body_->scopes.emplace_back();
  const size_t opened = routine_->open_scope();
  cursor_.expect("(");
  if (is_for && starts_type()) {
    declaration();
  } else if (is_for) {
    if (cursor_.peek() != ";") expression();
    cursor_.expect(";");
  }
  routine_->settle();

  routine_->enter_loop();
  const size_t mark = routine_->mark();
  const size_t barriers = routine_->summary().barriers;
  const size_t loops = routine_->loops();
  const Variable* counter = is_for ? short_loop_counter() : nullptr;
  const std::string test = is_for && cursor_.peek() == ";" ? "true" : condition();
  const std::string before_test = routine_->cut(mark);
  if (is_for) {
    cursor_.expect(";");
    if (cursor_.peek() != ")") expression();
    routine_->settle();
  }
  const std::string step = routine_->cut(mark);
  cursor_.expect(")");

  const std::string line = cursor_.line_directive();
  const std::string end = routine_->new_label();
  const size_t writes = counter == nullptr ? 0 : counter->writes;
  loop_body(end);
  const std::string body = routine_->cut(mark);
  const bool is_short = counter != nullptr && counter->writes == writes && !counter->escapes &&
                        routine_->loops() == loops;
  if (is_short && routine_->summary().barriers == barriers && body.size() < max_unrolled_bytes)
    routine_->paste("ANYGPU_UNROLL\n");
  routine_->paste(before_test.empty()
                      ? concat(line, "while (", test, ") {\n")
                      : concat("for (;;) {\n", before_test, line, "if (!", test, ") break;\n"));
  routine_->paste(body + step);
  if (!is_short) routine_->tick();
  routine_->paste("}\n");
  routine_->place_label(end);
  routine_->leave_loop();
  routine_->close_scope(opened);
  body_->scopes.pop_back();
}

void Parser::do_loop() {
  const std::string end = routine_->new_label();
  routine_->enter_loop();
  routine_->paste("for (;;) {\n");
  loop_body(end);
  cursor_.expect("while");
  cursor_.expect("(");
  routine_->add("if (!" + condition() + ") break;");
  cursor_.expect(")");
  cursor_.expect(";");
  routine_->tick();
  routine_->paste("}\n");
  routine_->place_label(end);
  routine_->leave_loop();
}

void Parser::loop_body(const std::string& end) {
  const Override breaks(body_->break_label, end);
  const Override continues(body_->continue_label, routine_->new_label());
  statement();
  routine_->place_label(body_->continue_label);
}

void Parser::switch_statement() {
  cursor_.expect("(");
  const Value value = operand(expression());
  if (!value.type.is_integer()) reject("a switch needs an integer, not ", describe(value.type));
  cursor_.expect(")");
  routine_->settle();
  Switch labels{promoted(value.type), {}, ""};
  routine_->add("switch (" + routine_->hold(convert(value, labels.type)).code + ") {");
  routine_->settle();
  const size_t mark = routine_->mark();
  const Override breaks(body_->break_label, routine_->new_label());
  const Override within(body_->nearest_switch, &labels);
  statement();
  const std::string body = routine_->cut(mark);
  for (const auto& entry : labels.cases) routine_->paste(entry.second);
  routine_->paste(concat("default: goto ",
                         labels.otherwise.empty() ? body_->break_label : labels.otherwise, ";\n}\n",
                         body));
  routine_->place_label(body_->break_label);
}

void Parser::jump(std::string_view keyword) {
  std::string target = "done";
  if (keyword == "goto") {
    const Label& label = user_label(cursor_.take_name());
    routine_->note_goto();
    if (label.is_placed) routine_->tick();
    target = label.name;
  } else if (keyword != "return") {
    target = keyword == "break" ? body_->break_label : body_->continue_label;
    if (target.empty()) reject("this `", keyword, "` is not in a loop");
  } else if (cursor_.peek() != ";") {
    const Value value = operand(expression());
    const CType& type = routine_->summary().result;
    if (!type.is(Kind::nothing) || !value.type.is(Kind::nothing))
      routine_->add("result = " + convert(value, type).code + ";");
  }
  routine_->add("goto " + target + ";");
}

}  // namespace anygpu::host
