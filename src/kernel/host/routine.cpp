#include "kernel/host/routine.h"

#include <algorithm>

namespace anygpu::host {
namespace {

using Kind = CType::Kind;

// Larger variables go in the frame: a thread's stack may be small, and zeroing them is slow.
constexpr size_t max_stack_variable_bytes = 256;
constexpr size_t max_barriers = 4096;

}  // namespace

Routine::Routine(const Cursor& cursor, std::string name, const CType& result) : cursor_(cursor) {
  self_.name = std::move(name);
  self_.result = unqualified(result);
}

void Routine::add(const std::string& statement) {
  body_.append(cursor_.line_directive()).append(statement).push_back('\n');
}

std::string Routine::cut(size_t mark) {
  std::string text = body_.substr(mark);
  body_.resize(mark);
  return text;
}

Value Routine::new_variable(const CType& type, std::vector<Variable*>& owner) {
  if (!type.is(Kind::array)) {
    size_of(type);  // Each refuses some types, and here the line is still known.
    cpp_name(type);
  }
  Variable& variable = variables_.emplace_back();
  variable.name = "v" + std::to_string(variables_.size());
  variable.type = type;
  variable.born = settled_barriers_;
  owner.push_back(&variable);
  Value object = object_at(type, "address(&" + variable.name + ")");
  object.code = variable.name;
  object.variable = &variable;
  return object;
}

Value Routine::declare(const CType& type) { return new_variable(type, in_scope_); }

Value Routine::temporary(const CType& type) {
  return new_variable(unqualified(type), temporaries_);
}

void Routine::close_scope(size_t opened) {
  for (; in_scope_.size() > opened; in_scope_.pop_back()) in_scope_.back()->dies = self_.barriers;
}

void Routine::settle() {
  settled_barriers_ = self_.barriers;
  for (Variable* variable : temporaries_) variable->dies = self_.barriers;
  temporaries_.clear();
  if (loop_depth_ > 0) return;  // The next turn makes the same changes after any barrier in it.
  for (Variable* variable : changed_) variable->last_change = self_.barriers;
  changed_.clear();
}

void Routine::leave_loop() {
  --loop_depth_;
  ++loops_;
  settle();
}

void Routine::store(const Value& object, const Value& value) {
  const CType& type = object.type;
  if (object.variable != nullptr) {
    ++object.variable->writes;
    changed_.push_back(object.variable);
  }
  if (!object.lanes.empty()) {
    const Value whole = hold(value);
    Value vector = object;
    vector.address = hold(computed(pointer_to(type), object.address)).code;
    const CType lane = number_type(type.scalar);
    for (size_t i = 0; i < type.lanes; ++i) {
      store(part_of(vector, lane, object.lanes[i] * size_of(lane)), lanes_of(whole, {i}));
    }
  } else if (object.code.empty()) {
    const bool is_volatile = type.is_volatile && !type.is_vector() && !type.is_aggregate();
    add(concat(is_volatile ? "store_volatile<" : "store<", cpp_name(type), ">(", object.address,
               ", ", value.code, ");"));
  } else if (object.code != value.code) {
    add(object.code + " = " + value.code + ";");
  }
}

Value Routine::materialize(const Value& value) {
  Value object = temporary(value.type);
  store(object, value);
  return object;
}

Value Routine::hold(const Value& value) {
  if (value.is_held || value.type.is(Kind::nothing)) return value;
  Value held = read(materialize(value));
  held.long_long_bits = value.long_long_bits;
  held.is_held = true;
  return held;
}

void Routine::tick() {
  self_.ticks = true;
  paste("tick(it, fuel);\n");
}

size_t Routine::reserve(size_t bytes, size_t alignment) {
  const size_t offset = round_up(self_.frame_bytes, alignment);
  self_.frame_bytes = offset + bytes;
  self_.frame_alignment = std::max(self_.frame_alignment, alignment);
  if (self_.frame_bytes > max_object_bytes)
    not_covered("a work-item with over ", max_object_bytes >> 20, " MB of private memory");
  return offset;
}

size_t Routine::add_pause(size_t barriers, bool is_call) {
  pauses_.push_back({self_.barriers + 1, self_.barriers + barriers, is_call});
  self_.barriers += barriers;
  if (self_.barriers > max_barriers)
    not_covered("a function with over ", max_barriers, " barriers");
  return pauses_.size() - 1;
}

void Routine::barrier() {
  const size_t pause = add_pause(1, false);
  add(concat("goto pause_", pause, "; resume_", pause, ":;"));
}

void Routine::forget_barriers_after(size_t barriers) {
  while (!pauses_.empty() && pauses_.back().first > barriers) pauses_.pop_back();
  self_.barriers = barriers;
}

Value Routine::invoke(const Callee& callee, const Values& arguments) {
  // There is no recursion, so each callee can have a fixed place in this frame.
  const auto [frame, is_new] = callee_frames_.emplace(callee.name, 0);
  if (is_new) frame->second = reserve(callee.frame_bytes, callee.frame_alignment);
  const bool waits = callee.barriers > 0;
  const Value result = callee.result.is(Kind::nothing) ? Value{} : temporary(callee.result);
  std::string list = concat("it, frame + ", frame->second, waits ? ", inner" : "");
  if (waits && result.is_object()) list += ", " + result.code;
  // A function that waits is given its arguments again each time that it goes on.
  for (const Value& argument : arguments) list += ", " + (waits ? hold(argument) : argument).code;
  const Value made = computed(callee.result, callee.name + "(" + list + ")");

  if (callee.ticks) paste("it.fuel = fuel;\n");
  if (waits) {
    const size_t pause = add_pause(callee.barriers, true);
    add(concat("inner = 0; resume_", pause, ": inner = ", made.code,
               "; if (inner != 0) goto pause_", pause, ";"));
    if (result.is_object()) store(result, read(result));
  } else if (result.is_object()) {
    store(result, made);
  } else {
    add(made.code + ";");
  }
  if (callee.ticks) {
    paste("fuel = it.fuel;\n");
    self_.ticks = true;
    ++loops_;
  }
  Value held = read(result);
  held.is_held = true;
  return held;
}

void Routine::place_variable(const Variable& variable, Surround& surround) {
  const std::string& name = variable.name;
  const std::string type = cpp_name(variable.type);
  const size_t bytes = size_of(variable.type);
  const size_t alignment = std::min(alignment_of(variable.type), max_cpp_alignment);
  const auto reserve_slot = [&] { return concat("frame + ", reserve(bytes, alignment)); };
  std::vector<size_t> alive_at;
  for (size_t i = 0; i < pauses_.size(); ++i) {
    if (pauses_[i].first > variable.born && pauses_[i].first <= variable.dies)
      alive_at.push_back(i);
  }
  if (variable.is_parameter) surround.parameters += concat(", ", type, " given_", name);

  if (bytes > max_stack_variable_bytes || (variable.escapes && !alive_at.empty())) {
    surround.declarations += concat("ANYGPU_UNUSED ", type, "& ", name, " = *reinterpret_cast<",
                                    type, "*>(", reserve_slot(), ");\n");
    if (variable.is_parameter) {
      surround.declarations +=
          concat(pauses_.empty() ? "" : "if (from == 0) ", name, " = given_", name, ";\n");
    }
    return;
  }
  if (variable.escapes) surround.declarations += concat("alignas(", alignment, ") ");
  surround.declarations += concat("ANYGPU_UNUSED ", type, " ", name,
                                  variable.is_parameter ? " = given_" + name : "{}", ";\n");
  if (variable.writes == 0 || alive_at.empty()) return;
  const std::string slot = reserve_slot();
  for (const size_t i : alive_at) {
    surround.loads[i] += concat(name, " = load<", type, ">(", slot, "); ");
    if (!has_goto_) surround.saves[i] += concat("if (from <= ", variable.last_change, ") ");
    surround.saves[i] += concat("store(", slot, ", ", name, ");\n");
  }
}

std::string Routine::finish(bool is_kernel) {
  settle();
  Surround surround;
  surround.saves.resize(pauses_.size());
  surround.loads.resize(pauses_.size());
  for (Variable& variable : variables_) {
    // A jump back over a declaration keeps the variable's value.
    if (has_goto_ && variable.dies > variable.born) variable.born = 0;
    place_variable(variable, surround);
  }
  self_.frame_bytes = round_up(self_.frame_bytes, self_.frame_alignment);

  const bool waits = !pauses_.empty();
  const bool has_result = !self_.result.is(Kind::nothing);
  const std::string result = cpp_name(self_.result);
  // Inlining a kernel into its loop over work-items, with `from` known, leaves one stretch of it.
  std::string text =
      concat("ANYGPU_UNUSED ", is_kernel ? "ANYGPU_INLINE " : "inline ", waits ? "int" : result,
             " ", self_.name, "(Item& it, ANYGPU_UNUSED Ptr frame");
  if (waits)
    text += concat(", const int from",
                   has_result ? concat(", ANYGPU_UNUSED ", result, "& result") : "");
  text += concat(surround.parameters, ") {\n", surround.declarations,
                 "ANYGPU_UNUSED i32 fuel = it.fuel;\n");
  if (waits) text += "ANYGPU_UNUSED int inner = 0;\n";
  if (!waits && has_result) text += result + " result{};\n";

  const std::string leave = self_.ticks ? "it.fuel = fuel; return" : "return";
  std::string exits = concat("done: ANYGPU_UNUSED;\n", leave,
                             waits        ? " 0"
                             : has_result ? " result"
                                          : "",
                             ";\n");
  for (size_t i = 0; i < pauses_.size(); ++i) {
    const Pause& pause = pauses_[i];
    text +=
        concat("if (from >= ", pause.first, " && from <= ", pause.last, ") { ", surround.loads[i],
               "inner = from - ", pause.first - 1, "; goto resume_", i, "; }\n");
    exits += concat("pause_", i, ":\n", surround.saves[i], leave, " ", pause.first - 1,
                    pause.is_call ? " + inner" : " + 1", ";\n");
  }
  return text + body_ + exits + "}\n";
}

}  // namespace anygpu::host
