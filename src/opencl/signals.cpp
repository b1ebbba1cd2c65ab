#include "opencl/signals.h"

#include <array>
#include <csignal>

namespace anygpu {

#ifdef _WIN32

struct KeptHandlers::Actions {};
KeptHandlers::KeptHandlers() = default;
void KeptHandlers::put_back() const {}

#else

constexpr int standard_signals = 32;

struct KeptHandlers::Actions {
  std::array<struct sigaction, standard_signals> of{};
};

KeptHandlers::KeptHandlers() : actions_(std::make_unique<Actions>()) {
  for (int signal = 1; signal < standard_signals; ++signal) {
    sigaction(signal, nullptr, &actions_->of[static_cast<size_t>(signal)]);
  }
}

void KeptHandlers::put_back() const {
  for (int signal = 1; signal < standard_signals; ++signal) {
    // CPU drivers need SIGFPE: an integer division by zero in a kernel must not end the process.
    if (signal != SIGFPE) sigaction(signal, &actions_->of[static_cast<size_t>(signal)], nullptr);
  }
}

#endif

KeptHandlers::~KeptHandlers() { put_back(); }

}  // namespace anygpu
