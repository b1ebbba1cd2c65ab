// The functions at the top level of a preprocessed program, with their parameters' types resolved
// through typedefs. It reads what it can of a broken program, so that the compiler gets to explain.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "kernel/element.h"
#include "kernel/lexer.h"

namespace anygpu {

enum class Space : uint8_t { value, global, constant, local };

struct Type {
  // A built-in name ("uint"), a tag ("struct Node"), or the typedef of something with no tag.
  std::string base;
  Element element;
  Space space = Space::value;
  bool is_const = false;
  bool is_volatile = false;
  // From the declared name outwards: "*" for a pointer, "[4]" for an array, "()" for a function.
  std::vector<std::string> steps;
};

struct Declared {
  std::string name;
  std::string text;  // the declaration as written, macros expanded
  Type type;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  std::vector<Declared> parameters;
  std::vector<Tokens> required_group;  // the arguments of reqd_work_group_size
  Token place;
  size_t body_begin = 0;  // tokens between the braces
  size_t body_end = 0;
};

struct Outline {
  Brackets brackets;
  std::vector<Function> functions;                        // definitions, in order
  std::multimap<std::string, size_t, std::less<>> index;  // name -> place in `functions`
  bool has_array_members = false;                         // in any struct or union
};

// Throws if the program declares too much.
Outline outline(const Tokens& tokens);

}  // namespace anygpu
