// Errors from the parts of the translator that don't know the line. The parser adds it.
#pragma once

#include "system/error.h"

namespace anygpu::host {

class Refusal : public Error {
 public:
  using Error::Error;
};

// The program is not valid OpenCL C.
template <class... Parts>
[[noreturn]] void reject(const Parts&... parts) {
  throw Refusal(Fault::build, concat(parts..., "."));
}

// It may well be, but there is no translation.
template <class... Parts>
[[noreturn]] void not_covered(const Parts&... what) {
  throw Refusal(Fault::unsupported, concat("the host can't run ", what..., "."));
}

}  // namespace anygpu::host
