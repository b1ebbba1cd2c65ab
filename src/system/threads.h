// Threads live for one call, so that a fork meets none, unless the user interrupts a wait for one.
#pragma once

#include <atomic>
#include <functional>

namespace anygpu {

// Calls work(t, stop) for t below `threads`, the first on this thread, and waits for them all.
// If one throws, `stop` is set for the others, and the first exception is thrown again here.
// Share out work through a counter: where the system refuses a thread, its call is left out.
void run_on_threads(int threads, const std::function<void(int, const std::atomic<bool>&)>& work);

// Does `work` on another thread, and calls `meanwhile` on this one every few milliseconds. If that
// throws, the work is abandoned and goes on alone, so it must own all that it uses.
void run_aside(const std::function<void()>& work, const std::function<void()>& meanwhile);

void wait_for_abandoned_work();

}  // namespace anygpu
