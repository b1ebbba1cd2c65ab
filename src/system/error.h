// The one exception type. The bridge turns it into an R condition of class anygpu_error_<fault>.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace anygpu {

enum class Fault { device, build, argument, memory, fork, unsupported };

class Error : public std::runtime_error {
 public:
  Error(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}
  Fault fault() const { return fault_; }

 private:
  Fault fault_;
};

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.precision(15);
  (text << ... << parts);
  return text.str();
}

template <class... Parts>
[[noreturn]] void fail(Fault fault, const Parts&... parts) {
  throw Error(fault, concat(parts...));
}

}  // namespace anygpu
