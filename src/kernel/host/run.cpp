#include "kernel/host/run.h"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstdlib>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "kernel/host/format.h"
#include "system/embedder.h"
#include "system/error.h"
#include "system/threads.h"

namespace anygpu {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// A work-item's cost is not known beforehand, so the calling thread starts alone. Starting and
// joining a thread takes about 50 microseconds on Linux.
constexpr auto time_alone = 200us;
// A thread takes more work at a time until a share lasts this long.
constexpr auto time_per_share = 100us;
constexpr auto time_between_interrupt_checks = 20ms;
// Reading the clock costs as much as running a small work-group.
constexpr unsigned runs_per_poll = 32;
// Work-items that may run with no poll between them.
constexpr size_t max_box_items = size_t{1} << 16;
// Other threads wait when this much of their text has not been shown.
constexpr size_t max_unshown_bytes = size_t{1} << 20;
// That of double16, and more than a cache line.
constexpr size_t alignment = 128;

size_t aligned(size_t bytes) { return (bytes + alignment - 1) / alignment * alignment; }

// What the threads of one launch share. Its units of work are groups if it has them, else items.
class Launch {
 public:
  Launch(const anygpu_host_kernel& kernel, const std::vector<HostArgument>& arguments,
         const Range& range);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  // Then `helpers_` waits for the other threads.
  ~Launch() { stop_ = true; }

  void run();

 private:
  class Worker;

  std::pair<size_t, size_t> take_share(size_t wanted);
  void attend();
  void start_helpers();
  void show_text();

  const anygpu_host_kernel& kernel_;
  const std::vector<HostArgument>& arguments_;
  const Range& range_;
  Sizes units_;
  size_t threads_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_check_ = start_;
  bool is_alone_ = true;
  std::atomic<bool> stop_{false};
  std::mutex text_mutex_;
  std::string text_;
  std::atomic<size_t> next_unit_{0};
  std::future<void> helpers_;
};

// One thread's part in a launch.
class Launch::Worker {
 public:
  Worker(Launch& launch, bool is_caller);

  void run();

 private:
  void allocate();
  void run_groups(size_t begin, size_t end);
  void run_items(size_t begin, size_t end);
  void run_box();
  void poll();
  void print(const std::string& text);

  // Runs `action` for the kernel's C interface, which an exception must not cross.
  template <class Action>
  static int guarded(void* thread, const Action& action) {
    auto& self = *static_cast<Worker*>(thread);
    try {
      return action(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      self.launch_.stop_ = true;
      return -1;
    }
  }
  static int poll_for_kernel(void* thread);
  static int print_for_kernel(void* thread, const char* format, const anygpu_host_value* values,
                              size_t count);
  static constexpr anygpu_host_runtime runtime = {poll_for_kernel, print_for_kernel};

  Launch& launch_;
  bool is_caller_;
  anygpu_host_work work_{};
  std::unique_ptr<void, decltype(&std::free)> memory_{nullptr, std::free};
  std::vector<void*> arguments_;
  std::exception_ptr failure_;
  unsigned runs_ = 0;
};

Launch::Worker::Worker(Launch& launch, bool is_caller) : launch_(launch), is_caller_(is_caller) {
  const Range& range = launch.range_;
  work_.runtime = &runtime;
  work_.thread = this;
  work_.dimensions = range.dimensions;
  for (size_t d = 0; d < 3; ++d) {
    work_.global_size[d] = range.global[d];
    work_.global_offset[d] = range.offset[d];
    work_.group_count[d] = launch.units_[d];
    work_.size[d] = range.local[d];
  }
}

// One block holds the kernel's local variables, its local arguments, and the frames.
void Launch::Worker::allocate() {
  const anygpu_host_kernel& kernel = launch_.kernel_;
  const size_t frames = kernel.has_barriers != 0 ? volume(launch_.range_.local) : 1;
  double bytes = static_cast<double>(frames) * static_cast<double>(kernel.frame_bytes) +
                 static_cast<double>(kernel.local_bytes + 2 * alignment);
  for (const HostArgument& argument : launch_.arguments_)
    bytes += static_cast<double>(argument.local_bytes) + alignment;
  if (bytes < static_cast<double>(PTRDIFF_MAX))
    memory_.reset(std::calloc(static_cast<size_t>(bytes), 1));
  if (!memory_)
    fail(Fault::memory, "Can't get ", bytes,
         " bytes of local and private memory for a work-group of `", kernel.name, "`.");
  const auto start = reinterpret_cast<uintptr_t>(memory_.get());
  work_.local_memory = static_cast<char*>(memory_.get()) + (aligned(start) - start);
  char* next = work_.local_memory + aligned(kernel.local_bytes);
  for (const HostArgument& argument : launch_.arguments_) {
    arguments_.push_back(
        argument.kind == HostArgument::Kind::local ? next : const_cast<void*>(argument.data));
    next += aligned(argument.local_bytes);
  }
  work_.frames = next;
  work_.arguments = arguments_.data();
}

void Launch::Worker::run() {
  try {
    allocate();
    for (size_t wanted = 1; !launch_.stop_;) {
      const auto [begin, end] = launch_.take_share(wanted);
      if (begin == end) break;
      const auto start = Clock::now();
      if (launch_.range_.has_groups()) {
        run_groups(begin, end);
      } else {
        run_items(begin, end);
      }
      const auto time = Clock::now() - start;
      if (time < time_per_share) wanted = std::min(wanted * 4, max_box_items);
      if (time > 8 * time_per_share) wanted = std::max<size_t>(wanted / 2, 1);
      poll();
    }
  } catch (...) {
    launch_.stop_ = true;
    throw;
  }
  if (failure_) std::rethrow_exception(failure_);
}

void Launch::Worker::run_groups(size_t begin, size_t end) {
  const Sizes& count = launch_.units_;
  Sizes id = {begin % count[0], begin / count[0] % count[1], begin / count[0] / count[1]};
  for (; begin < end && !launch_.stop_.load(std::memory_order_relaxed); ++begin) {
    for (size_t d = 0; d < 3; ++d) {
      work_.group_id[d] = id[d];
      work_.first[d] = work_.global_offset[d] + id[d] * work_.size[d];
    }
    run_box();
    for (size_t d = 0; d < 3 && ++id[d] == count[d]; ++d) id[d] = 0;
  }
}

// A run of items in row-major order is at most five boxes.
void Launch::Worker::run_items(size_t begin, size_t end) {
  const Sizes& count = launch_.units_;
  while (begin < end && !launch_.stop_) {
    size_t box = 1;
    size_t stride = 1;
    for (size_t d = 0; d < 3; stride *= count[d++]) {
      const size_t id = begin / stride % count[d];
      work_.first[d] = work_.global_offset[d] + id;
      work_.size[d] =
          box == stride ? std::clamp<size_t>((end - begin) / stride, 1, count[d] - id) : 1;
      box *= work_.size[d];
    }
    run_box();
    begin += box;
  }
}

void Launch::Worker::run_box() {
  int barrier = 0;
  do {
    barrier = launch_.kernel_.run(&work_, barrier);
    if (++runs_ % runs_per_poll == 0) {
      poll();
      if (launch_.stop_) return;
    }
  } while (barrier > 0);
  if (barrier == ANYGPU_HOST_DIVERGED) {
    fail(Fault::device, "In `", launch_.kernel_.name,
         "`, some work-items of a group reached a barrier() that others did not. All must reach "
         "the same one, so none may return before it.");
  }
}

void Launch::Worker::poll() {
  if (is_caller_ && !launch_.stop_) launch_.attend();
}

void Launch::Worker::print(const std::string& text) {
  std::unique_lock lock(launch_.text_mutex_);
  launch_.text_ += text;
  while (!is_caller_ && launch_.text_.size() > max_unshown_bytes && !launch_.stop_) {
    lock.unlock();
    std::this_thread::sleep_for(1ms);
    lock.lock();
  }
  lock.unlock();
  poll();
}

int Launch::Worker::poll_for_kernel(void* thread) {
  return guarded(thread, [](Worker& self) {
    self.poll();
    return self.launch_.stop_ ? 1 : 0;
  });
}

int Launch::Worker::print_for_kernel(void* thread, const char* format,
                                     const anygpu_host_value* values, size_t count) {
  return guarded(thread, [&](Worker& self) {
    const auto text = host::format_text(format, values, count);
    if (text && !self.launch_.stop_) self.print(*text);
    return text ? 0 : -1;
  });
}

Launch::Launch(const anygpu_host_kernel& kernel, const std::vector<HostArgument>& arguments,
               const Range& range)
    : kernel_(kernel),
      arguments_(arguments),
      range_(range),
      units_(range.global),
      threads_(static_cast<size_t>(std::max(embedder()->threads(), 1))) {
  for (size_t d = 0; d < 3 && range.has_groups(); ++d) {
    if (range.local[d] == 0 || range.global[d] % range.local[d] != 0) {
      fail(Fault::argument, "The work-group size ", range.local[d], " does not divide the ",
           range.global[d], " work-items of dimension ", d + 1, ".");
    }
    units_[d] /= range.local[d];
  }
}

// Shares shrink towards the end, so that the threads finish together.
std::pair<size_t, size_t> Launch::take_share(size_t wanted) {
  const size_t total = volume(units_);
  const size_t left = total - std::min(next_unit_.load(), total);
  const size_t share = std::clamp<size_t>(left / (2 * threads_), 1, wanted);
  const size_t begin = std::min(next_unit_.fetch_add(share), total);
  return {begin, begin + std::min(share, total - begin)};
}

// What only the calling thread may do.
void Launch::attend() {
  const auto now = Clock::now();
  if (is_alone_ && now - start_ > time_alone) start_helpers();
  if (now - last_check_ < time_between_interrupt_checks) return;
  last_check_ = now;
  show_text();
  embedder()->check_interrupt();
}

void Launch::start_helpers() {
  is_alone_ = false;
  const size_t total = volume(units_);
  const auto helpers =
      static_cast<int>(std::min(threads_ - 1, total - std::min(next_unit_.load(), total)));
  if (helpers == 0) return;
  // A new thread on Windows may start with less x87 precision than R's, and MinGW's pow() uses it.
  std::fenv_t arithmetic;
  std::fegetenv(&arithmetic);
  try {
    helpers_ = std::async(std::launch::async, [this, helpers, arithmetic] {
      run_on_threads(helpers, [&](int, const std::atomic<bool>&) {
        std::fesetenv(&arithmetic);
        Worker(*this, false).run();
      });
    });
  } catch (const std::system_error&) {
    // The calling thread does all the work.
  }
}

void Launch::show_text() {
  std::string text;
  {
    const std::lock_guard lock(text_mutex_);
    text.swap(text_);
  }
  if (!text.empty()) embedder()->print(text);
}

void Launch::run() {
  Worker(*this, true).run();
  if (helpers_.valid()) {
    while (helpers_.wait_for(time_between_interrupt_checks) != std::future_status::ready) attend();
    helpers_.get();
  }
  show_text();
}

}  // namespace

void run_on_host(const anygpu_host_kernel& kernel, const std::vector<HostArgument>& arguments,
                 const Range& range) {
  if (kernel.unsupported != nullptr) fail(Fault::unsupported, kernel.unsupported);
  if (arguments.size() != kernel.parameter_count) {
    fail(Fault::argument, "`", kernel.name, "` has ", kernel.parameter_count, " parameters, not ",
         arguments.size(), ".");
  }
  if (kernel.has_barriers != 0 && !range.has_groups()) {
    fail(Fault::argument, "`", kernel.name, "` has barriers, so it needs a work-group size.");
  }
  if (volume(range.global) != 0) Launch(kernel, arguments, range).run();
}

}  // namespace anygpu
