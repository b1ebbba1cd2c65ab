// What a kernel does with one of its arrays, as far as its tokens prove. Each fact saves a copy or
// a fill, or catches a mistake; where the text proves nothing, the answer is the cautious one.
#pragma once

#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>

#include "kernel/outline.h"

namespace anygpu {

struct Access {
  bool may_write = true;
  // Every work-item touches element get_global_id(0).
  bool at_own_id = false;
  // Every work-item assigns element get_global_id(0), and the array is not otherwise used.
  bool overwrites = false;
};

class AccessFinder {
 public:
  AccessFinder(const Tokens& tokens, const Outline& program) : tokens_(tokens), program_(program) {}

  Access find(const Function& kernel, const Declared& array);

 private:
  // The tokens [begin, end) of an expression.
  struct Span {
    size_t begin;
    size_t end;
  };
  // What becomes of a pointer into the array.
  enum class Use { harmless, writes, unknown };
  // A function and one of its variables, and whether the pointer in it has kept the array's const.
  using Alias = std::tuple<const Function*, std::string_view, bool>;

  // Thrown when the search has done all the work that it may.
  struct Exhausted {};

  std::string_view counted(std::string_view word) const;
  std::string_view text(size_t at) const {
    return counted(at < tokens_.size() ? tokens_[at].text : "");
  }
  const std::vector<size_t>& uses(const Function& function, std::string_view variable);
  bool ends_operand(size_t at) const;
  bool is_grouped(Span span) const;
  std::optional<size_t> enclosing_bracket(size_t at, size_t* commas = nullptr) const;
  Span whole_lvalue(Span span) const;
  bool is_assigned(Span lvalue) const;
  bool has_address_taken(Span lvalue) const;
  bool widen(Span& pointer);
  bool take_cast(Span& pointer);
  Use follow(const Function& function, Span pointer);
  Use follow_into_call(size_t argument);
  void watch(const Function& function, std::string_view name);
  bool may_write(const Function& kernel, const Declared& array);
  bool is_own_id(size_t begin, size_t end, const Function& kernel);
  Access search(const Function& kernel, const Declared& array);

  const Tokens& tokens_;
  const Outline& program_;
  // Where each function names each variable.
  std::map<const Function*, std::unordered_map<std::string_view, std::vector<size_t>>> uses_;
  mutable size_t work_ = 0;
  // The variables that may point into the array, and those of them still to be followed.
  std::set<Alias> aliases_;
  std::vector<Alias> waiting_;
  bool is_const_ = false;  // of the pointer being followed
};

}  // namespace anygpu
