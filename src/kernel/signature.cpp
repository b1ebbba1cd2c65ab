#include "kernel/signature.h"

#include <algorithm>
#include <set>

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

// The dimension, counted from 1, that the work-item function at `at` asks about.
int dimension_asked(const Tokens& tokens, size_t at) {
  constexpr size_t longest = 16;
  const size_t end = std::min(at + longest, tokens.size());
  const Tokens near(tokens.begin() + static_cast<ptrdiff_t>(at + 1),
                    tokens.begin() + static_cast<ptrdiff_t>(end));
  if (near.empty() || near[0] != "(") return 3;
  const auto close = static_cast<ptrdiff_t>(closing_bracket(near, 0));
  const auto dimension = evaluate_constant({near.begin() + 1, near.begin() + close});
  return dimension && *dimension >= 0 && *dimension < 3 ? static_cast<int>(*dimension) + 1 : 3;
}

void note_word(const Tokens& tokens, size_t at, Usage& usage) {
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
    usage.dimensions = std::max(usage.dimensions, dimension_asked(tokens, at));
  }
}

// What each function uses itself, and whom it calls.
struct Summary {
  Usage usage;
  std::set<size_t> callees;
};

Summary summarize(const Tokens& tokens, const Outline& program, const Function& function) {
  Summary summary;
  for (const Declared& parameter : function.parameters) {
    summary.usage.groups = summary.usage.groups || parameter.type.space == Space::local;
  }
  for (size_t at = function.body_begin; at < function.body_end; ++at) {
    if (!tokens[at].is_word()) continue;
    const auto [first, last] = program.index.equal_range(tokens[at].text);
    for (auto callee = first; callee != last; ++callee) summary.callees.insert(callee->second);
    if (first == last) note_word(tokens, at, summary.usage);
  }
  return summary;
}

Usage reachable_usage(const std::vector<Summary>& summaries, size_t kernel) {
  Usage usage;
  std::set<size_t> seen{kernel};
  for (std::vector<size_t> waiting{kernel}; !waiting.empty();) {
    const Summary& summary = summaries[waiting.back()];
    waiting.pop_back();
    usage.dimensions = std::max(usage.dimensions, summary.usage.dimensions);
    for (const auto flag : {&Usage::groups, &Usage::extent, &Usage::prints}) {
      usage.*flag = usage.*flag || summary.usage.*flag;
    }
    for (const size_t callee : summary.callees) {
      if (seen.insert(callee).second) waiting.push_back(callee);
    }
  }
  return usage;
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
  std::vector<Summary> summaries;
  summaries.reserve(program.functions.size());
  for (const Function& function : program.functions) {
    summaries.push_back(summarize(tokens, program, function));
  }
  AccessFinder finder(tokens, program);
  std::vector<Signature> signatures;
  for (size_t f = 0; f < program.functions.size(); ++f) {
    const Function& function = program.functions[f];
    if (!function.is_kernel) continue;
    Signature& signature = signatures.emplace_back();
    signature.name = function.name;
    signature.usage = reachable_usage(summaries, f);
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
