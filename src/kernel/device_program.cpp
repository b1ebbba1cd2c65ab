#include "kernel/device_program.h"

#include <algorithm>
#include <cstring>
#include <iomanip>

#include "opencl/quiet.h"
#include "opencl/transfer.h"

namespace anygpu {
namespace {

constexpr const char* probe_name = "anygpu_probe";
constexpr size_t max_log_bytes = 4000;  // The first errors are the ones that matter.

// A kernel whose `statements` set anygpu_facts[i] to what only the compiler knows.
std::string probe_kernel(const std::string& statements) {
  return concat("__kernel void ", probe_name, "(__global int *anygpu_facts) {\n", statements,
                "}\n");
}

// Sets anygpu_facts[at] to whether one of Unit::compiler_names holds, and the next to its value.
std::string question(const std::string& name, bool needs_value, size_t at) {
  const bool is_call = name[0] == '(';
  const std::string defined = is_call ? name.substr(1, name.find_first_of("( ", 1) - 1) : name;
  return concat("anygpu_facts[", at, "] = anygpu_facts[", at + 1, "] = 0;\n#ifdef ", defined,
                "\n#if ", is_call ? name : "1", "\nanygpu_facts[", at, "] = 1;\nanygpu_facts[",
                at + 1, "] = ", needs_value ? name : "0", " + 0;\n#endif\n#endif\n");
}

std::vector<int32_t> run_probe(const std::shared_ptr<Context>& context, cl_program program,
                               size_t count) {
  std::vector<int32_t> answers(count);
  Buffer buffer(context, count * sizeof(int32_t));
  DriverKernel kernel(context, program, probe_name);
  const Quiet quiet;
  context->watch([&] {
    kernel.set_argument(0, buffer);
    const size_t one = 1;
    check(kernel.enqueue(1, nullptr, &one, &one), "run a kernel");
    context->submit();
  });
  download(buffer, 0, buffer.bytes(), [&](void* staged, size_t offset, size_t bytes) {
    std::memcpy(&answers[offset / sizeof(int32_t)], staged, bytes);
  });
  return answers;
}

void replace_all(std::string& text, const std::string& from, const std::string& to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

// The place that the #line directives in `text` give to one of its lines.
std::string place_of_line(const std::string& text, size_t wanted) {
  std::istringstream lines(text);
  std::string file = "<kernel>";
  size_t number = 1;
  std::string line;
  for (size_t read = 1; read < wanted && std::getline(lines, line); ++read) {
    ++number;
    if (!starts_with(line, "#line ")) continue;
    std::istringstream(line.substr(line.find(' '))) >> number >> std::quoted(file);
  }
  return concat(file, ":", number);
}

// NVIDIA's compiler ignores #line, and says "<kernel>:62:" of the text as a whole.
std::string with_users_places(const std::string& log, const std::string& text) {
  constexpr std::string_view whole = "<kernel>:";
  std::istringstream lines(log);
  std::string placed;
  for (std::string line; std::getline(lines, line); placed += line + "\n") {
    if (!starts_with(line, whole)) continue;
    char* end = nullptr;
    const size_t number = std::strtoull(&line[whole.size()], &end, 10);
    line = place_of_line(text, number) + end;
  }
  placed.pop_back();
  return placed;
}

bool needs_size(const Parameter& parameter) {
  const Type& type = parameter.type;
  return type.element.is_struct && parameter.unsupported.empty() && !one_of(type.base, "void ?");
}

}  // namespace

DeviceProgram::DeviceProgram(const Source& source, std::shared_ptr<Context> context,
                             bool single_precision)
    : source_(source), context_(std::move(context)) {
  Unit unit = preprocess_as_compiler(single_precision);
  signatures_ = read_signatures(unit.tokens);
  macro_names_ = std::move(unit.defined_names);
  if (single_precision) text_ = concat("#define ", single_precision_macro, " 1\n");
  text_ += unit.text;
}

// Where conditions depend on the compiler's own macros, a small program asks it about them.
Unit DeviceProgram::preprocess_as_compiler(bool single_precision) {
  CompilerMacros macros = assumed_macros(source_.options, single_precision);
  if (!context_->device().has_double) macros.erase("cl_khr_fp64");
  std::map<std::string, bool> asked{{"cl_khr_fp64", true}};
  while (true) {
    Unit unit = preprocess(source_, macros);
    std::vector<std::pair<std::string, bool>> questions;
    std::string statements;
    for (const auto& [name, needs_value] : unit.compiler_names) {
      if (asked.count(name) != 0 && (asked[name] || !needs_value)) continue;
      statements += question(name, needs_value, 2 * questions.size());
      questions.emplace_back(name, asked[name] = needs_value);
    }
    if (questions.empty()) return unit;
    const Build probe =
        build_program(*context_, probe_kernel(statements), source_.options, probe_name);
    if (!probe.program) fail_build(probe.log);
    const auto answers = run_probe(context_, probe.program.get(), 2 * questions.size());
    for (size_t i = 0; i < questions.size(); ++i) {
      const auto& [name, needs_value] = questions[i];
      // A macro defined as itself counts as defined and changes nothing.
      macros.emplace(name, name);
      if (needs_value) macros[name] = std::to_string(answers[2 * i + 1]);
      if (answers[2 * i] == 0) macros.erase(name);
    }
  }
}

// Text to follow the user's: it has the compiler confirm each signature and measure each struct.
std::string DeviceProgram::appendix(const std::vector<std::string>& structs) const {
  std::string checks;
  for (const Signature& signature : signatures_) checks += prototype(signature);
  std::string statements;
  for (size_t i = 0; i < structs.size(); ++i) {
    statements += concat("anygpu_facts[", i, "] = sizeof(", structs[i], ");\n");
  }
  if (!structs.empty()) checks += probe_kernel(statements);
  std::string text = "\n#line 1 \"<signature check>\"\n";
  TextStore store;
  for (const Token& token : tokenize(checks, {}, store)) {
    if (macro_names_.count(std::string(token.text)) != 0)
      text += concat("#undef ", token.text, "\n");
  }
  return text + checks;
}

void DeviceProgram::fail_build(const std::string& log) const {
  std::string shown = with_users_places(log.substr(0, max_log_bytes), text_);
  if (log.size() > max_log_bytes) shown += concat("\n...", log.substr(log.rfind('\n')));
  for (int file = Source::library_file; file < static_cast<int>(source_.files.size()); ++file) {
    replace_all(shown, file_alias(file), source_.file_name(file));
  }
  fail(Fault::build, "Can't build ", source_.file_name(0), " on ", context_->device().name, ":\n",
       shown);
}

void DeviceProgram::build() {
  if (!failure_.empty()) fail_build(failure_);
  std::vector<std::string> structs;
  std::vector<Element*> elements;
  for (Signature& signature : signatures_) {
    for (Parameter& parameter : signature.parameters) {
      if (!needs_size(parameter)) continue;
      structs.push_back(parameter.type.base);
      elements.push_back(&parameter.type.element);
    }
  }
  const std::string label = signatures_.size() == 1 ? signatures_[0].name : source_.file_name(0);
  Build built = build_program(*context_, text_ + appendix(structs), source_.options, label);
  if (!built.program) {
    // The source alone gives a log with none of the appendix's knock-on errors.
    const Build alone = build_program(*context_, text_, source_.options, label);
    failure_ = !alone.program ? alone.log
                              : "The compiler and anygpu read a kernel's parameter types "
                                "differently. Write the types out.\n" +
                                    built.log;
    fail_build(failure_);
  }
  if (!structs.empty()) {
    const auto sizes = run_probe(context_, built.program.get(), structs.size());
    for (size_t i = 0; i < sizes.size(); ++i) {
      elements[i]->lanes = static_cast<size_t>(std::max(sizes[i], 1));
    }
  }
  program_ = std::move(built.program);
}

const Signature& DeviceProgram::signature(const std::string& name) const {
  for (const Signature& signature : signatures_) {
    if (signature.name == name) return signature;
  }
  fail(Fault::build, "On ", context_->device().name,
       ", the source's conditions leave out the kernel `", name, "`.");
}

DeviceKernel& DeviceProgram::kernel(const std::string& name) {
  const auto known = kernels_.find(name);
  if (known != kernels_.end()) return known->second;
  if (!program_) build();
  return kernels_.try_emplace(name, signature(name), context_, program_.get()).first->second;
}

}  // namespace anygpu
