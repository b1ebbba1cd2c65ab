// Runs a Source's directives. anygpu needs its own preprocessor because a kernel's parameters must
// be known with no device at hand.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "kernel/lexer.h"
#include "kernel/predefined.h"
#include "kernel/source.h"

namespace anygpu {

struct Unit {
  // What a driver's compiler is given: the user's own lines, with each #include replaced by its
  // file and each condition already decided, so that it can't compile other code than `tokens`.
  // Its #line directives call a file by file_alias().
  std::string text;
  // The same with every macro expanded and no directives.
  Tokens tokens;
  // Each #pragma and #error that was reached, without the `#`.
  std::vector<Tokens> remarks;
  // Names in conditions that depend on the compiler, such as __NV_CL_C_VERSION, and for each
  // whether its value is used. A call is here as "(__has_builtin(x))", and may be so named in the
  // macros.
  std::map<std::string, bool> compiler_names;
  // Every macro that the source or `defines` defined.
  std::set<std::string> defined_names;
  bool uses_library = false;
  std::shared_ptr<TextStore> store = std::make_shared<TextStore>();
};

// Throws for the first #error that was reached, if any.
void check_error_directives(const Source& source, const Unit& unit);

// A name for a file that needs no quoting and does not depend on where the file was.
std::string file_alias(int file);

// `before_include(from, name)` may add the file to `source`.
Unit preprocess(const Source& source, const CompilerMacros& macros,
                const std::function<void(int, const std::string&)>& before_include = {});

}  // namespace anygpu
