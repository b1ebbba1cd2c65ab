// What the R-free core needs from the program around it. Call these on the main thread only.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

namespace anygpu {

class Embedder {
 public:
  virtual ~Embedder() = default;

  // The most threads that may run at once.
  virtual int threads() { return 2; }
  // The user's cap on each device's memory, in bytes.
  virtual size_t memory_limit() { return std::numeric_limits<size_t>::max(); }
  // Where built programs are kept; empty for nowhere.
  virtual std::string cache_folder() { return {}; }
  // Where files may be put for the life of the process.
  virtual std::string scratch_folder() { return "."; }
  // The bytes of a shared library built from a C++ file. `label` names it in errors.
  virtual std::string compile(const std::string& /*text*/, const std::string& /*label*/) {
    return {};
  }
  // All but the text on which compile()'s result depends.
  virtual std::string compiler_identity() { return {}; }
  // Destroys arrays that nothing refers to: the young ones, or all of them.
  virtual void collect_garbage(bool /*full*/) {}
  // Throws if the user has asked to stop.
  virtual void check_interrupt() {}
  // The user's call that is being served, for a profile.
  virtual std::string caller() { return {}; }
  // Shows what a kernel printed.
  virtual void print(std::string_view /*text*/) {}
};

inline Embedder*& embedder() {
  static Embedder plain;
  static Embedder* current = &plain;
  return current;
}

}  // namespace anygpu
