// CPU drivers replace the process's signal handlers, R's interrupt among them.
#pragma once

#include <memory>

namespace anygpu {

// Remembers the handlers, and puts them back when it is destroyed.
class KeptHandlers {
 public:
  KeptHandlers();
  ~KeptHandlers();
  KeptHandlers(const KeptHandlers&) = delete;
  KeptHandlers& operator=(const KeptHandlers&) = delete;

  void put_back() const;

 private:
  struct Actions;
  std::unique_ptr<Actions> actions_;
};

}  // namespace anygpu
