// Threads live for one call, so a fork or an unload never meets one.
#pragma once

#include <atomic>
#include <functional>

namespace anygpu {

// Calls work(t, stop) for t below `threads`, the first on this thread, and waits for them all.
// If one throws, `stop` is set for the others, and the first exception is thrown again here.
// Share out work through a counter: where the system refuses a thread, its call is left out.
void run_on_threads(int threads, const std::function<void(int, const std::atomic<bool>&)>& work);

}  // namespace anygpu
