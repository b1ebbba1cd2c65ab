// Runs a Source's directives. anygpu needs its own preprocessor because a kernel's parameters must
// be known with no device at hand. Malformed directives are passed over: the compiler reports them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "kernel/lexer.h"
#include "kernel/source.h"

namespace anygpu {

// The macros that a compiler defines before it reads the source: name -> value.
using CompilerMacros = std::map<std::string, std::string>;

// Defined when `real` is `float`.
constexpr const char* single_precision_macro = "ANYGPU_REAL_IS_FLOAT";

// Those of an OpenCL 1.2 device with doubles.
CompilerMacros assumed_macros(bool single_precision = false);

struct Unit {
  // What a driver's compiler is given: the user's own lines, with each #include replaced by its
  // file. Its #line directives call a file by file_alias().
  std::string text;
  // The same with every macro expanded and no directives.
  Tokens tokens;
  // Each #pragma and #error that was reached, without the `#`.
  std::vector<Tokens> remarks;
  // Names in conditions that only the compiler can define, such as __NV_CL_C_VERSION, and for each
  // whether its value is used.
  std::map<std::string, bool> compiler_names;
  // Every macro that the source or `defines` defined.
  std::set<std::string> defined_names;
  bool uses_library = false;
  std::shared_ptr<TextStore> store = std::make_shared<TextStore>();
};

// A name for a file that needs no quoting and does not depend on where the file was.
std::string file_alias(int file);

// `before_include(from, name)` may add the file to `source`.
Unit preprocess(const Source& source, const CompilerMacros& macros,
                const std::function<void(int, const std::string&)>& before_include = {});

}  // namespace anygpu
