#include "system/threads.h"

#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace anygpu {

void run_on_threads(int threads, const std::function<void(int, const std::atomic<bool>&)>& work) {
  std::atomic<bool> stop{false};
  std::exception_ptr failure;
  const auto run = [&](int thread) {
    try {
      work(thread, stop);
    } catch (...) {
      if (!stop.exchange(true)) failure = std::current_exception();
    }
  };
  std::vector<std::thread> others;
  others.reserve(static_cast<size_t>(threads));
  try {
    for (int thread = 1; thread < threads; ++thread) others.emplace_back(run, thread);
  } catch (const std::system_error&) {
    // The threads that did start do all the work.
  }
  run(0);
  for (std::thread& thread : others) thread.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace anygpu
