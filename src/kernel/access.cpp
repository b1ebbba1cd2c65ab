#include "kernel/access.h"

#include <algorithm>

namespace anygpu {
namespace {

constexpr int max_call_depth = 16;
// Bounds the work on each use of a name, so that the whole search stays linear.
constexpr size_t max_lookaround = 512;

constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";
constexpr std::string_view own_id = "get_global_id ( 0 )";
// After any of these, a statement may not run, or may not run once.
constexpr std::string_view branchings =
    "if for while do switch goto return ? && || { sizeof vec_step asm __asm __asm__";

}  // namespace

bool AccessFinder::names(size_t at, std::string_view variable) const {
  return tokens_[at] == variable && text(at - 1) != "." && text(at - 1) != "->";
}

// Whether the lvalue in [begin, end) is assigned, or has its address taken.
bool AccessFinder::changes(size_t begin, size_t end) const {
  while (true) {
    if (text(end) == "[") {
      end = closing_bracket(tokens_, end) + 1;
    } else if (text(end) == "." || text(end) == "->") {
      end += 2;
    } else if (text(begin - 1) == "(" && text(end) == ")" && !one_of(text(begin - 2), "if while")) {
      --begin;
      ++end;
    } else {
      break;
    }
  }
  if (one_of(text(end), assignments) || one_of(text(begin - 1), "++ --")) return true;
  if (text(begin - 1) != "&") return false;
  const Token& left = tokens_[begin - 2];
  const bool is_operand = left.kind == Token::Kind::number || left == "]" ||
                          (left.is_word() && !one_of(left.text, "return else do"));
  return !is_operand;
}

// For a pointer at `at` that opens an argument of a call.
bool AccessFinder::call_may_write(size_t at, size_t body_begin, int depth) {
  size_t argument = 0;
  size_t open = at - 1;
  for (int nesting = 0; nesting > 0 || text(open) != "("; --open) {
    if (open <= body_begin || at - open > max_lookaround) return true;
    if (one_of(text(open), ") ] }")) ++nesting;
    if (one_of(text(open), "( [ {") && --nesting < 0) return true;
    if (text(open) == "," && nesting == 0) ++argument;
  }
  const std::string_view callee = text(open - 1);
  const auto [first, last] = program_.index.equal_range(callee);
  if (first == last) return !starts_with(callee, "vload") && callee != "prefetch";
  return std::any_of(first, last, [&](const auto& entry) {
    const Function& function = program_.functions[entry.second];
    return argument >= function.parameters.size() ||
           may_write(function, function.parameters[argument], depth + 1);
  });
}

bool AccessFinder::may_write(const Function& function, const Declared& pointer, int depth) {
  if (pointer.type.is_const) return false;
  // An element that is an array, or has one, can become a pointer with no `&`.
  const bool has_arrays = pointer.type.element.is_struct && program_.has_array_members;
  if (pointer.type.steps.size() != 1 || has_arrays || depth > max_call_depth) return true;
  const auto [entry, is_new] = known_.emplace(&pointer, true);
  if (!is_new) return entry->second;
  for (size_t at = function.body_begin; at < function.body_end; ++at) {
    if (!names(at, pointer.name)) continue;
    bool writes = true;
    if (text(at + 1) == "[" || text(at + 1) == "->") {
      writes = changes(at, at + 1);
    } else if (text(at - 1) == "*") {
      writes = changes(at - 1, at + 1);
    } else if (one_of(text(at - 1), "( ,") && one_of(text(at + 1), ", ) +")) {
      writes = call_may_write(at, function.body_begin, depth);
    }
    if (writes) return true;
  }
  return entry->second = false;
}

// Whether [begin, end) is get_global_id(0), or a variable that holds it up to `straight_end`.
bool AccessFinder::is_own_id(size_t begin, size_t end, const Function& kernel,
                             size_t straight_end) const {
  const auto is_call = [&](size_t at) {
    return std::string(text(at)) + " " + std::string(text(at + 1)) + " " +
               std::string(text(at + 2)) + " " + std::string(text(at + 3)) ==
           own_id;
  };
  if (end == begin + 4) return is_call(begin);
  if (end != begin + 1 || !tokens_[begin].is_word()) return false;
  bool declared = false;
  for (size_t at = kernel.body_begin; at < straight_end; ++at) {
    if (!names(at, text(begin))) continue;
    if (declared) {
      if (changes(at, at + 1)) return false;
      continue;
    }
    declared = one_of(text(at - 1), "size_t int uint long ulong unsigned") &&
               !one_of(text(at - 2), "short char") && !one_of(text(at - 3), "short char") &&
               text(at + 1) == "=" && is_call(at + 2) && one_of(text(at + 6), "; ,");
    if (!declared) return false;
  }
  return declared;
}

Access AccessFinder::find(const Function& kernel, const Declared& array) {
  Access access;
  access.may_write = may_write(kernel, array, 0);
  if (array.type.steps.size() != 1) return access;

  size_t straight_end = kernel.body_begin;
  const size_t search_end = std::min(kernel.body_end, kernel.body_begin + max_lookaround);
  while (straight_end < search_end && !one_of(text(straight_end), branchings)) ++straight_end;
  size_t uses = 0;
  for (size_t at = kernel.body_begin; at < kernel.body_end; ++at) {
    uses += names(at, array.name) ? 1 : 0;
  }
  for (size_t at = kernel.body_begin; at < straight_end; ++at) {
    if (!names(at, array.name)) continue;
    if (text(at + 1) != "[") break;  // The pointer itself may move.
    const size_t close = closing_bracket(tokens_, at + 1);
    const bool takes_address = text(at - 1) == "&" || text(at - 2) == "&";
    if (close >= straight_end || takes_address || !is_own_id(at + 2, close, kernel, close))
      continue;
    access.at_own_id = true;
    // A struct's padding and a 3-vector's fourth lane are not assigned, and R can read padding.
    access.overwrites = uses == 1 && one_of(text(at - 1), "; {") && text(close + 1) == "=" &&
                        !array.type.element.is_struct;
  }
  return access;
}

}  // namespace anygpu
