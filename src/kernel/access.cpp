#include "kernel/access.h"

#include <algorithm>

namespace anygpu {
namespace {

constexpr size_t max_aliases = 256;
// Bounds the work on each use of a name.
constexpr size_t max_lookaround = 512;
// The tokens that the search of one program may look at: under a second's work.
constexpr size_t max_work = size_t{1} << 24;

constexpr std::string_view assignments = "= += -= *= /= %= &= |= ^= <<= >>= ++ --";
constexpr std::string_view own_id = "get_global_id ( 0 )";
// After any of these, a statement may not run, or may not run once.
constexpr std::string_view branchings =
    "if for while do switch goto return ? && || { sizeof vec_step asm __asm __asm__";

}  // namespace

std::string_view AccessFinder::counted(std::string_view word) const {
  work_ += weight(word);
  if (work_ > max_work) throw Exhausted();
  return word;
}

const std::vector<size_t>& AccessFinder::uses(const Function& function, std::string_view variable) {
  const auto [entry, is_new] = uses_.try_emplace(&function);
  for (size_t at = function.body_begin; is_new && at < function.body_end; ++at) {
    const bool is_member = tokens_[at - 1] == "." || tokens_[at - 1] == "->";
    if (tokens_[at].is_word() && !is_member) entry->second[tokens_[at].text].push_back(at);
  }
  return entry->second[counted(variable)];
}

// Whether an operator after the token at `at` is a binary one. A ")" may end a cast, so it is not.
bool AccessFinder::ends_operand(size_t at) const {
  const Token& token = tokens_[at];
  return token.kind == Token::Kind::number || token == "]" ||
         (token.is_word() && !one_of(token.text, "return else do"));
}

bool AccessFinder::is_grouped(Span span) const {
  return text(span.begin - 1) == "(" && text(span.end) == ")" && !ends_operand(span.begin - 2);
}

// The opening bracket that `at` is inside, if it is near.
std::optional<size_t> AccessFinder::enclosing_bracket(size_t at, size_t* commas) const {
  int nesting = 0;
  for (size_t open = at - 1; open > 0 && at - open <= max_lookaround; --open) {
    if (one_of(text(open), ") ] }")) ++nesting;
    if (one_of(text(open), "( [ {") && --nesting < 0) return open;
    if (commas != nullptr && nesting == 0 && text(open) == ",") ++*commas;
  }
  return std::nullopt;
}

AccessFinder::Span AccessFinder::whole_lvalue(Span span) const {
  while (true) {
    if (text(span.end) == "[") {
      span.end = program_.brackets.closing(span.end) + 1;
    } else if (text(span.end) == "." || text(span.end) == "->") {
      span.end += 2;
    } else if (is_grouped(span)) {
      span = {span.begin - 1, span.end + 1};
    } else {
      return span;
    }
  }
}

bool AccessFinder::is_assigned(Span lvalue) const {
  return one_of(text(lvalue.end), assignments) || one_of(text(lvalue.begin - 1), "++ --");
}

bool AccessFinder::has_address_taken(Span lvalue) const {
  return text(lvalue.begin - 1) == "&" && !ends_operand(lvalue.begin - 2);
}

bool AccessFinder::take_cast(Span& pointer) {
  const size_t close = pointer.begin - 1;
  const auto open = text(close) == ")" ? enclosing_bracket(close) : std::nullopt;
  if (!open || ends_operand(*open - 1)) return false;  // as in `if (...) x`
  // An address that becomes a number, as in a test of alignment, is no longer followed.
  if (one_of(text(close - 1), "size_t uintptr_t intptr_t ulong long uint int")) return false;
  bool keeps_const = false;
  for (size_t at = *open; at < close; ++at) keeps_const = keeps_const || text(at) == "const";
  is_const_ = is_const_ && keeps_const;
  pointer.begin = *open;
  return true;
}

// Takes in a step, brackets, a cast or an offset, after which it is still a pointer into the array.
bool AccessFinder::widen(Span& pointer) {
  auto& [begin, end] = pointer;
  if (one_of(text(end), "++ --")) {
    ++end;
  } else if (one_of(text(begin - 1), "++ --")) {
    --begin;
  } else if (is_grouped(pointer)) {
    pointer = {begin - 1, end + 1};
  } else if (take_cast(pointer)) {
    return true;
  } else if (one_of(text(end), "+ - += -=")) {
    for (const size_t start = end; !one_of(text(end), ") ] , ; ? :"); ++end) {
      if (end - start > max_lookaround || end >= tokens_.size()) return false;
      if (one_of(text(end), "( [")) end = program_.brackets.closing(end);
    }
  } else {
    return false;
  }
  return true;
}

void AccessFinder::watch(const Function& function, std::string_view name) {
  const Alias alias{&function, counted(name), is_const_};
  if (aliases_.insert(alias).second) waiting_.push_back(alias);
}

// For a pointer that is the whole of the argument that starts at `argument`.
AccessFinder::Use AccessFinder::follow_into_call(size_t argument) {
  size_t position = 0;
  const auto open = enclosing_bracket(argument, &position);
  if (!open || text(*open) != "(" || !ends_operand(*open - 1)) return Use::unknown;
  const std::string_view callee = text(*open - 1);
  const auto [first, last] = program_.index.equal_range(callee);
  for (auto entry = first; entry != last; ++entry) {
    const Function& function = program_.functions[entry->second];
    if (position >= function.parameters.size()) return Use::unknown;
    watch(function, function.parameters[position].name);
  }
  const bool reads = starts_with(callee, "vload") ||
                     one_of(callee, "prefetch printf if while sizeof") ||
                     (starts_with(callee, "async_work_group") && position == 1);
  if (first != last || reads) return Use::harmless;
  const bool writes = starts_with(callee, "atom") || starts_with(callee, "vstore") ||
                      starts_with(callee, "async_work_group") ||
                      one_of(callee, "fract frexp lgamma_r modf remquo sincos");
  return writes ? Use::writes : Use::unknown;
}

AccessFinder::Use AccessFinder::follow(const Function& function, Span pointer) {
  if (text(pointer.end) == "=" && pointer.end == pointer.begin + 1 &&
      one_of(text(pointer.begin - 1), "; { } const restrict")) {
    return Use::harmless;  // It is made to point elsewhere.
  }
  for (size_t steps = 0; steps < max_lookaround; ++steps) {
    const bool is_indexed = one_of(text(pointer.end), "[ ->");
    const bool is_starred = text(pointer.begin - 1) == "*" && !one_of(text(pointer.end), "++ --");
    if (is_starred && !is_indexed && ends_operand(pointer.begin - 2)) {
      return Use::harmless;  // A pointer can't be multiplied, so this declares it.
    }
    if (is_indexed || is_starred) {
      const Span lvalue = whole_lvalue({pointer.begin - (is_indexed ? 0 : 1), pointer.end});
      if (is_assigned(lvalue)) return Use::writes;
      if (!has_address_taken(lvalue)) return Use::harmless;
      pointer = {lvalue.begin - 1, lvalue.end};
    } else if (!widen(pointer)) {
      break;
    }
  }
  const std::string_view before = text(pointer.begin - 1);
  const std::string_view after = text(pointer.end);
  if (one_of(before, "( ,") && one_of(after, ", )")) return follow_into_call(pointer.begin);
  if (one_of(before, "; { }") && after == ";") return Use::harmless;
  const size_t target = pointer.begin - 2;
  const bool is_declared = text(target - 1) == "*" && ends_operand(target - 2);
  const bool is_variable = is_declared || one_of(text(target - 1), "; { } const restrict");
  if (before != "=" || !one_of(after, "; ,") || !is_variable) return Use::unknown;
  watch(function, text(target));
  return Use::harmless;
}

// A pointer that is const, and has not been cast to one that is not, is trusted unless it is seen
// to be written through. Any other is trusted only if every use is seen to be harmless.
bool AccessFinder::may_write(const Function& kernel, const Declared& array) {
  is_const_ = array.type.is_const;
  // An element that is an array, or has one, can become a pointer with no `&`.
  const bool has_arrays =
      array.type.steps.size() != 1 || (array.type.element.is_struct && program_.has_array_members);
  if (has_arrays && !is_const_) return true;
  aliases_.clear();
  waiting_.clear();
  for (watch(kernel, array.name); !waiting_.empty();) {
    if (aliases_.size() > max_aliases) return true;
    const auto [function, name, is_const] = waiting_.back();
    waiting_.pop_back();
    for (const size_t at : uses(*function, name)) {
      is_const_ = is_const;
      const Use use = follow(*function, {at, at + 1});
      if (use == Use::writes || (use == Use::unknown && !is_const_)) return true;
    }
  }
  return false;
}

// Whether [begin, end) is get_global_id(0), or a variable that still holds it there.
bool AccessFinder::is_own_id(size_t begin, size_t end, const Function& kernel) {
  const auto is_call = [&](size_t at) {
    return std::string(text(at)) + " " + std::string(text(at + 1)) + " " +
               std::string(text(at + 2)) + " " + std::string(text(at + 3)) ==
           own_id;
  };
  if (end == begin + 4) return is_call(begin);
  if (end != begin + 1 || !tokens_[begin].is_word()) return false;
  bool declared = false;
  for (const size_t at : uses(kernel, text(begin))) {
    if (at >= end) break;
    if (declared) {
      const Span lvalue = whole_lvalue({at, at + 1});
      if (is_assigned(lvalue) || has_address_taken(lvalue)) return false;
      continue;
    }
    declared = one_of(text(at - 1), "size_t int uint long ulong unsigned") &&
               !one_of(text(at - 2), "short char") && !one_of(text(at - 3), "short char") &&
               text(at + 1) == "=" && is_call(at + 2) && one_of(text(at + 6), "; ,");
    if (!declared) return false;
  }
  return declared;
}

Access AccessFinder::search(const Function& kernel, const Declared& array) {
  Access access;
  access.may_write = array.type.space == Space::global && may_write(kernel, array);
  if (array.type.steps.size() != 1) return access;

  size_t straight_end = kernel.body_begin;
  const size_t search_end = std::min(kernel.body_end, kernel.body_begin + max_lookaround);
  while (straight_end < search_end && !one_of(text(straight_end), branchings)) ++straight_end;
  const std::vector<size_t>& places = uses(kernel, array.name);
  for (const size_t at : places) {
    if (at >= straight_end) break;
    if (text(at + 1) != "[") break;  // The pointer itself may move.
    const size_t close = program_.brackets.closing(at + 1);
    const bool takes_address = text(at - 1) == "&" || text(at - 2) == "&";
    if (close >= straight_end || takes_address || !is_own_id(at + 2, close, kernel)) continue;
    access.at_own_id = true;
    // A struct's padding and a 3-vector's fourth lane are not assigned, and R can read padding.
    access.overwrites = places.size() == 1 && one_of(text(at - 1), "; {") &&
                        text(close + 1) == "=" && !array.type.element.is_struct;
  }
  return access;
}

Access AccessFinder::find(const Function& kernel, const Declared& array) {
  try {
    return search(kernel, array);
  } catch (const Exhausted&) {
    Access cautious;
    cautious.may_write = array.type.space == Space::global;
    return cautious;
  }
}

}  // namespace anygpu
