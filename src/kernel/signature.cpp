#include "kernel/signature.h"

#include <algorithm>
#include <unordered_map>

#include "kernel/constant.h"
#include "system/error.h"

namespace anygpu {
namespace {

std::string why_unsupported(const Type& type) {
  if (starts_with(type.base, "image") && type.base.substr(type.base.size() - 2) == "_t" &&
      type.base.size() > 7 && type.base[6] == 'd') {
    return "an image";
  }
  if (type.base == "sampler_t") return "a sampler";
  if (type.base == "pipe") return "a pipe";
  if (type.base == "queue_t") return "a device queue";
  if (type.steps.size() > 1 && std::count(type.steps.begin() + 1, type.steps.end(), "*") > 0) {
    return "a pointer to pointers";
  }
  return "";
}

// The dimension, counted from 1, that a work-item function asks about in the brackets at `open`.
int dimension_asked(const Tokens& tokens, const Brackets& brackets, size_t open) {
  constexpr size_t longest = 14;
  const size_t close = brackets.closing(open);
  if (close - open > longest) return 3;
  const auto dimension = evaluate_constant({tokens.begin() + static_cast<ptrdiff_t>(open + 1),
                                            tokens.begin() + static_cast<ptrdiff_t>(close)});
  return dimension && *dimension >= 0 && *dimension < 3 ? static_cast<int>(*dimension) + 1 : 3;
}

void note_word(const Tokens& tokens, const Brackets& brackets, size_t at, Usage& usage) {
  const std::string_view word = tokens[at].text;
  if (one_of(word, "local __local")) usage.groups = true;
  if (at + 1 == tokens.size()) return;
  if (one_of(word, "asm __asm __asm__")) usage.extent = true;
  if (tokens[at + 1] != "(") return;
  const bool collective = one_of(word, "barrier wait_group_events") ||
                          word.find("work_group_") != std::string_view::npos ||
                          word.find("sub_group") != std::string_view::npos;
  const bool of_group = one_of(
      word, "get_local_id get_local_size get_enqueued_local_size get_group_id get_num_groups");
  const bool of_launch = one_of(word, "get_global_size get_global_offset");
  const bool linear = one_of(word, "get_global_linear_id get_local_linear_id");
  usage.groups = usage.groups || collective || of_group || word == "get_local_linear_id";
  usage.extent = usage.extent || of_launch || linear;
  usage.prints = usage.prints || word == "printf";
  if (linear) usage.dimensions = std::max(usage.dimensions, 1);
  if (of_group || of_launch || word == "get_global_id") {
    usage.dimensions = std::max(usage.dimensions, dimension_asked(tokens, brackets, at + 1));
  }
}

// Whether that changed `usage`.
bool absorb(Usage& usage, const Usage& other) {
  bool changed = other.dimensions > usage.dimensions;
  usage.dimensions = std::max(usage.dimensions, other.dimensions);
  for (const auto flag : {&Usage::groups, &Usage::extent, &Usage::prints}) {
    if (other.*flag && !(usage.*flag)) changed = usage.*flag = true;
  }
  return changed;
}

// For each function, what it and all that it calls use. Usage spreads from a function to the
// callers of its name, and can grow only a few times, so the work is linear.
std::vector<Usage> read_usages(const Tokens& tokens, const Outline& program) {
  struct Name {
    Usage usage;  // of all its overloads
    std::vector<size_t> callers;
  };
  std::unordered_map<std::string_view, Name> names;
  for (const Function& function : program.functions) names[function.name];
  std::vector<Usage> usages(program.functions.size());
  std::vector<size_t> waiting;
  for (size_t f = 0; f < usages.size(); ++f) {
    const Function& function = program.functions[f];
    for (const Declared& parameter : function.parameters) {
      usages[f].groups = usages[f].groups || parameter.type.space == Space::local;
    }
    for (size_t at = function.body_begin; at < function.body_end; ++at) {
      if (!tokens[at].is_word()) continue;
      const auto callee = names.find(tokens[at].text);
      if (callee == names.end()) {
        note_word(tokens, program.brackets, at, usages[f]);
      } else {
        callee->second.callers.push_back(f);
      }
    }
    waiting.push_back(f);
  }
  while (!waiting.empty()) {
    const size_t f = waiting.back();
    waiting.pop_back();
    Name& name = names[program.functions[f].name];
    if (!absorb(name.usage, usages[f])) continue;
    for (const size_t caller : name.callers) {
      if (absorb(usages[caller], name.usage)) waiting.push_back(caller);
    }
  }
  return usages;
}

std::array<size_t, 3> evaluate_group(const std::vector<Tokens>& sizes) {
  std::array<size_t, 3> group{};
  for (size_t d = 0; d < 3 && sizes.size() == 3; ++d) {
    const int64_t size = evaluate_constant(sizes[d]).value_or(0);
    if (size <= 0) return {};
    group[d] = static_cast<size_t>(size);
  }
  return group;
}

}  // namespace

std::vector<Signature> read_signatures(const Tokens& tokens) {
  const Outline program = outline(tokens);
  const std::vector<Usage> usages = read_usages(tokens, program);
  AccessFinder finder(tokens, program);
  std::vector<Signature> signatures;
  for (size_t f = 0; f < program.functions.size(); ++f) {
    const Function& function = program.functions[f];
    if (!function.is_kernel) continue;
    Signature& signature = signatures.emplace_back();
    signature.name = function.name;
    signature.usage = usages[f];
    signature.usage.groups = signature.usage.groups || !function.required_group.empty();
    signature.required_group = evaluate_group(function.required_group);
    for (const Declared& declared : function.parameters) {
      Parameter parameter{
          declared.name, declared.text, declared.type, why_unsupported(declared.type), {}};
      if (declared.type.steps.empty()) parameter.type.space = Space::value;
      if (parameter.is_array()) parameter.access = finder.find(function, declared);
      signature.parameters.push_back(std::move(parameter));
    }
  }
  return signatures;
}

std::string prototype(const Signature& signature) {
  constexpr std::array<const char*, 4> spaces = {"", "__global ", "__constant ", "__local "};
  std::string list;
  for (const Parameter& parameter : signature.parameters) {
    const Type& type = parameter.type;
    if (!parameter.unsupported.empty() || type.base == "?") return "";
    list += concat(list.empty() ? "" : ", ", spaces[static_cast<size_t>(type.space)],
                   type.is_const ? "const " : "", type.is_volatile ? "volatile " : "", type.base);
    if (!type.steps.empty()) list += " (*)";
    for (size_t i = 1; i < type.steps.size(); ++i) list += type.steps[i];
  }
  return concat("__kernel void ", signature.name, "(", list.empty() ? "void" : list, ");\n");
}

}  // namespace anygpu
