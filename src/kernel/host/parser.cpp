// Scopes, declarations and functions.
#include "kernel/host/parser.h"

#include "kernel/host/builtins.h"

namespace anygpu::host {
namespace {

using Kind = CType::Kind;
using State = Definition::State;

// A bracket costs two or three levels. The deepest nesting needs under 2 MB of stack.
constexpr int max_depth = 400;

}  // namespace

Parser::Parser(const Source& source, const Tokens& tokens, const Dialect& dialect)
    : cursor_(source, tokens), dialect_(dialect), scratch_(cursor_, "", {}) {}

std::string Parser::run() {
  try {
    while (!cursor_.at_end()) {
      if (!cursor_.accept(";")) declaration();
    }
  } catch (const Refusal& refusal) {
    fail(refusal.fault(), cursor_.place(), ": ", refusal.what());
  }
  // A body may declare more functions.
  for (size_t i = 0; i < definitions_.size(); ++i) translate(definitions_[i]);
  return std::move(output_);
}

Parser::Override<int> Parser::deeper() {
  if (depth_ == max_depth) {
    reject("on the host, statements and expressions may nest ", max_depth,
           " deep, and a bracket counts as up to three");
  }
  return {depth_, depth_ + 1};
}

const Parser::Symbol* Parser::find_name(std::string_view name) const {
  for (auto inner = body_->scopes.rbegin(); inner != body_->scopes.rend(); ++inner) {
    if (const auto found = inner->names.find(name); found != inner->names.end())
      return &found->second;
  }
  const auto found = file_scope_.names.find(name);
  return found == file_scope_.names.end() ? nullptr : &found->second;
}

CType* Parser::find_tag(std::string_view name) {
  for (auto inner = body_->scopes.rbegin(); inner != body_->scopes.rend(); ++inner) {
    if (const auto found = inner->tags.find(name); found != inner->tags.end())
      return &found->second;
  }
  const auto found = file_scope_.tags.find(name);
  return found == file_scope_.tags.end() ? nullptr : &found->second;
}

void Parser::add_name(std::string_view name, Symbol symbol) {
  const auto [place, is_new] = scope().names.try_emplace(name);
  const std::optional<CType>& before = place->second.named_type;
  if (!is_new && !(before && symbol.named_type && same_type(*before, *symbol.named_type))) {
    reject("`", name, "` is defined twice");
  }
  place->second = std::move(symbol);
}

void Parser::declaration() {
  if (cursor_.accept("_Static_assert")) {
    cursor_.expect("(");
    if (constant_integer() == 0) reject("this static assertion fails");
    if (cursor_.accept(",")) string_bytes();
    cursor_.expect(")");
    cursor_.expect(";");
    return;
  }
  const Specifiers shared = specifiers();
  if (cursor_.accept(";")) return;
  do {
    Declarator declared = declarator(shared);
    if (declared.name.empty()) cursor_.fail_expecting("a name");
    if (shared.is_typedef) {
      if (declared.is_function) reject("OpenCL has no function types");
      const size_t alignment = declared.attributes.alignment;
      if (alignment != 0 && declared.type.is_arithmetic() && alignment < size_of(declared.type)) {
        declared.type = uncovered_type("a typedef that lowers a number's alignment");
      }
      add_name(declared.name, {declared.type, nullptr, {}, nullptr});
    } else if (!declared.is_function) {
      declare_variable(shared, declared);
    } else if (declare_function(shared, std::move(declared))) {
      return;
    }
    routine_->settle();
  } while (cursor_.accept(","));
  cursor_.expect(";");
}

// True if it has a body.
bool Parser::declare_function(const Specifiers& specifiers, Declarator declarator) {
  const auto [place, is_new] = file_scope_.names.try_emplace(declarator.name);
  if (is_new) place->second.function = &definitions_.emplace_back();
  if (place->second.function == nullptr) reject("`", declarator.name, "` is defined twice");
  Definition& definition = *place->second.function;
  const bool has_body = cursor_.peek() == "{" && body_->definition == nullptr;
  const Declarator& before = definition.declarator;
  const auto agree = [](const Declarator& a, const Declarator& b) {
    return same_type(a.type, b.type);
  };
  const bool is_same =
      agree(before, declarator) &&
      std::equal(before.parameters.begin(), before.parameters.end(), declarator.parameters.begin(),
                 declarator.parameters.end(), agree);
  if (!is_new && !is_same && declarator.attributes.is_overloadable) {
    definition.state = State::finished;
    definition.unsupported = concat(cursor_.place(), ": the host can't run overloaded functions.");
  } else if (!is_new && !is_same && !before.parameters.empty()) {
    reject("`", declarator.name, "` was declared with other types");
  } else if (has_body && definition.state == State::defined) {
    reject("`", declarator.name, "` is defined twice");
  }
  definition.is_kernel = definition.is_kernel || specifiers.is_kernel;
  if (definition.is_kernel && !declarator.type.is(Kind::nothing))
    reject("a kernel must return void");
  if (definition.state == State::declared) {
    auto& group = declarator.attributes.required_group;
    if (group[0] == 0) group = before.attributes.required_group;
    definition.declarator = std::move(declarator);
    definition.body_position = cursor_.position();
    if (has_body) definition.state = State::defined;
  }
  if (has_body) cursor_.skip_brackets();
  return has_body;
}

void Parser::declare_variable(const Specifiers& specifiers, const Declarator& declarator) {
  CType type = declarator.type;
  const bool is_lasting =
      body_->definition == nullptr || specifiers.is_static || specifiers.is_extern;
  if (specifiers.is_extern && cursor_.peek() != "=") return;  // Its definition will be found.
  if (type.space == Space::constant || (is_lasting && type.is_const)) {
    declare_constant(declarator);
  } else if (is_lasting) {
    skip_initializer();
    add_name(declarator.name,
             {{},
              nullptr,
              computed(uncovered_type("program-scope variables outside `constant` memory"), ""),
              nullptr});
  } else if (type.space == Space::local) {
    Definition& function = *body_->definition;
    if (!function.is_kernel) reject("only a kernel can declare a `local` variable");
    if (cursor_.peek() == "=") reject("a `local` variable can't have an initializer");
    const size_t offset = round_up(function.local_bytes, alignment_of(type));
    function.local_bytes = offset + size_of(type);
    add_name(declarator.name,
             {{}, nullptr, object_at(type, concat("(it.local_memory + ", offset, ")")), routine_});
  } else {
    if (type.space == Space::global) reject("a function's variable can't be `global`");
    Value object = routine_->declare(type);
    add_name(declarator.name, {{}, nullptr, object, routine_});
    if (cursor_.accept("=")) {
      const std::vector<Piece> pieces = initializer(type);
      object.type = object.variable->type = type;
      initialize(object, pieces);
      // Compilers let such a constant be an array's size.
      if (type.is_const && type.is_arithmetic() && pieces.size() == 1)
        object.bits = pieces[0].value.bits;
      scope().names[declarator.name].value = object;
    }
    size_of(type);
  }
}

// What is not a literal in its initializer is worked out when the library is loaded.
void Parser::declare_constant(const Declarator& declarator) {
  CType type = declarator.type;
  if (!cursor_.accept("=") && !type.is(Kind::uncovered))
    reject("`", declarator.name, "` needs an initializer");
  const size_t start = cursor_.position();
  Routine setup(cursor_, concat("set_up_", names_made_++), {});
  const Override in_setup(routine_, &setup);
  const Override in_constant(in_constant_, true);
  Value object;
  try {
    if (type.is(Kind::uncovered)) not_covered(type.what);
    const std::vector<Piece> pieces = initializer(type);
    const bool is_final = std::all_of(pieces.begin(), pieces.end(),
                                      [](const Piece& piece) { return piece.value.is_constant(); });
    object = bake(type, pieces, is_final);
    if (is_final && type.is_arithmetic() && pieces.size() == 1) object.bits = pieces[0].value.bits;
    if (!is_final) {
      for (const Piece& piece : pieces) {
        if (!piece.value.is_constant())
          setup.store(part_of(object, piece.value.type, piece.offset), piece.value);
      }
      const std::string& name = setup.summary().name;
      output_ += setup.finish(false);
      output_ += concat("ANYGPU_UNUSED const bool is_", name, " = set_up<",
                        setup.summary().frame_bytes, ">(", name, ");\n");
    }
  } catch (const Refusal& refusal) {
    if (refusal.fault() != Fault::unsupported) throw;
    cursor_.move_to(start);
    skip_initializer();
    object = computed(
        type.is(Kind::uncovered) ? type : uncovered_type("this constant's type or initializer"),
        "");
  }
  add_name(declarator.name, {{}, nullptr, object, nullptr});
}

void Parser::skip_initializer() {
  while (cursor_.peek() != "," && cursor_.peek() != ";") {
    if (one_of(cursor_.peek().text, "( [ {")) {
      cursor_.skip_brackets();
    } else {
      cursor_.take();
    }
  }
}

void Parser::translate(Definition& definition) {
  if (definition.state != State::defined) return;
  const size_t position = cursor_.position();
  definition.state = State::in_progress;
  try {
    translate_body(definition);
  } catch (const Refusal& refusal) {
    if (refusal.fault() != Fault::unsupported)
      fail(refusal.fault(), cursor_.place(), ": ", refusal.what());
    definition.unsupported = concat(cursor_.place(), ": ", refusal.what());
  } catch (const Error& from_callee) {
    if (from_callee.fault() != Fault::unsupported) throw;
    definition.unsupported = from_callee.what();
  }
  definition.state = State::finished;
  cursor_.move_to(position);
}

void Parser::translate_body(Definition& definition) {
  const Declarator& declared = definition.declarator;
  Body body;
  body.definition = &definition;
  body.scopes.emplace_back();
  Routine routine(cursor_, concat("function_", names_made_++), declared.type);
  const Override in_body(body_, &body);
  const Override in_routine(routine_, &routine);
  cursor_.move_to(definition.body_position);
  for (const Declarator& parameter : declared.parameters) {
    const CType& type = parameter.type;
    const Value object = routine.declare(type);
    object.variable->is_parameter = true;
    if (!parameter.name.empty()) add_name(parameter.name, {{}, nullptr, object, routine_});
    if (definition.is_kernel) {
      const bool is_opaque =
          type.is_pointer() && type.target->is(Kind::record) && !type.target->record->is_complete;
      definition.parameter_sizes.push_back(is_opaque           ? 1
                                           : type.is_pointer() ? pointee_size(type)
                                                               : size_of(type));
    }
  }
  const std::string line = cursor_.line_directive();
  cursor_.expect("{");
  while (!cursor_.accept("}")) statement();
  for (const auto& [name, label] : body.labels) {
    if (!label.is_placed) reject("there is no label `", name, "`");
  }
  const std::string text = routine.finish(definition.is_kernel);
  output_ += line + text;
  definition.text_bytes = text.size();
  definition.callee = routine.summary();
}

Value Parser::call_function(Definition& definition, Values arguments) {
  const Declarator& declared = definition.declarator;
  if (definition.state == State::declared)
    reject("`", declared.name, "` is declared but never defined");
  if (definition.state == State::in_progress)
    not_covered("recursion, here of `", declared.name, "`");
  translate(definition);
  if (!definition.unsupported.empty()) throw Error(Fault::unsupported, definition.unsupported);
  if (definition.local_bytes != 0)
    not_covered("a call to a kernel that declares `local` variables");
  expect_arguments(declared.name, arguments, declared.parameters.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = convert(arguments[i], declared.parameters[i].type);
  return routine_->invoke(definition.callee, arguments);
}

}  // namespace anygpu::host
