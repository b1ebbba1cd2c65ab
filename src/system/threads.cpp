#include "system/threads.h"

#include <exception>
#include <future>
#include <list>
#include <system_error>
#include <thread>
#include <vector>

namespace anygpu {
namespace {

// Never destroyed: that would wait for the work, which a forked child does not have.
std::list<std::future<void>>& abandoned() {
  static auto& works = *new std::list<std::future<void>>;
  return works;
}

}  // namespace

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

void run_aside(const std::function<void()>& work, const std::function<void()>& meanwhile) {
  constexpr std::chrono::milliseconds pause(10);
  // With both policies, the work is done on this thread if the system refuses another.
  std::future<void> done = std::async(std::launch::async | std::launch::deferred, work);
  try {
    while (done.wait_for(pause) == std::future_status::timeout) meanwhile();
  } catch (...) {
    abandoned().push_back(std::move(done));
    throw;
  }
  done.get();
}

void wait_for_abandoned_work() { abandoned().clear(); }

}  // namespace anygpu
