// What can be known of a Source with no driver and no compiler.
#pragma once

#include <string>
#include <vector>

#include "kernel/signature.h"
#include "kernel/source.h"

namespace anygpu {

struct Reading {
  std::vector<Signature> signatures;  // on a device that has what assumed_macros() says
  bool has_real = false;              // it includes the library header
};

Reading read_program(const Source& source, bool single_precision);

// The same for the same text, includes, defines and options, wherever the files were.
std::string content_key(const Source& source);

}  // namespace anygpu
