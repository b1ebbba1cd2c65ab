// Drivers write straight to the process's file descriptors, and replace its signal handlers.
// These guards undo both for as long as they live.
#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "opencl/signals.h"

namespace anygpu {

// Sends descriptor 1 or 2 to `target`, or to nowhere.
class Redirect {
 public:
  explicit Redirect(int descriptor, std::FILE* target = nullptr);
  ~Redirect();
  Redirect(const Redirect&) = delete;
  Redirect& operator=(const Redirect&) = delete;

 private:
  int descriptor_;
  int saved_;
};

// For calls in which a driver may start up or compile.
class Quiet {
  KeptHandlers handlers_;
  Redirect output_{1};
  Redirect errors_{2};
};

// Gathers what kernels print, which R's consoles and sinks would otherwise never see.
class Capture {
 public:
  Capture();
  std::string finish();

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::unique_ptr<Redirect> redirect_;
};

}  // namespace anygpu
