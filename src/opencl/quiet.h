// Drivers write straight to the process's file descriptors, and replace its signal handlers.
// These guards undo both for as long as they live.
#pragma once

#include <optional>
#include <string>

#include "opencl/signals.h"

namespace anygpu {

// Hides what is written to descriptor 1 or 2.
class Redirect {
 public:
  explicit Redirect(int descriptor);
  ~Redirect();
  Redirect(const Redirect&) = delete;
  Redirect& operator=(const Redirect&) = delete;

 private:
  int descriptor_;
  int saved_;
#ifdef _WIN32
  void* saved_handle_;
#endif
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
  std::optional<Redirect> redirect_{std::in_place, 1};
};

}  // namespace anygpu
