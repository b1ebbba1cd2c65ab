// The table of macros, and their expansion as C99 defines it.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "kernel/lexer.h"
#include "kernel/source.h"

namespace anygpu {

class Macros {
 public:
  Macros(const Source& source, TextStore& store) : source_(source), store_(store) {}

  // `definition` is what follows `#define`.
  void define(const Tokens& definition);
  void undefine(std::string_view name) { table_.erase(name); }
  bool has(std::string_view name) const { return table_.count(name) != 0; }

  // With `in_condition`, the operand of `defined` is left alone.
  void expand(const Tokens& input, Tokens& output, bool in_condition = false);

 private:
  struct Macro {
    size_t parameters = 0;
    Tokens body;
    std::vector<size_t> parameter_at;  // for each token of the body; `parameters` if it is none
    bool takes_arguments = false;
    bool variadic = false;
    bool expanding = false;
  };
  class Pending;

  std::vector<Tokens> take_arguments(Pending& pending, const Macro& macro, const Token& name);
  Tokens substitute(const Macro& macro, std::vector<Tokens> arguments, const Token& name);
  Token stringify(const Tokens& argument, const Token& place);
  bool expand_builtin(const Token& name, Tokens& output);
  void spend(size_t tokens, const Token& place);

  const Source& source_;
  TextStore& store_;
  std::unordered_map<std::string_view, Macro> table_;
  size_t spent_ = 0;
  int depth_ = 0;
  int counter_ = 0;
};

}  // namespace anygpu
