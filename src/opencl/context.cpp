#include "opencl/context.h"

#include <thread>

#include "opencl/quiet.h"
#include "opencl/transfer.h"
#include "system/embedder.h"

namespace anygpu {
namespace {

#ifdef _WIN32
constexpr const char* time_limit = "Windows resets a GPU after 2 s in one launch";
#else
constexpr const char* time_limit = "The system resets this GPU after some seconds in one launch";
#endif

int32_t status_of(cl_event event) {
  return info<int32_t>(cl::GetEventInfo, event, cl::EVENT_COMMAND_EXECUTION_STATUS);
}

}  // namespace

void fail_if_forked() {
  if (!driver_is_parents()) return;
  fail(Fault::fork, "This array lives on a device of the parent process, which a forked child ",
       "can't use. Call as_host() on it before the fork, or use parallel::makeCluster().");
}

Context::Context(const Device& device) : device_(device), pool_(*this) {
  const Quiet quiet;
  const std::array<intptr_t, 3> properties = {
      cl::CONTEXT_PLATFORM, reinterpret_cast<intptr_t>(device.platform_handle), 0};
  int32_t code = cl::SUCCESS;
  context_.reset(cl::CreateContext(properties.data(), 1, &device.handle, nullptr, nullptr, &code));
  if (code == cl::SUCCESS) queue_.reset(cl::CreateCommandQueue(handle(), device.handle, 0, &code));
  if (code != cl::SUCCESS) throw DriverFailure(code, "start", device.name);
#ifdef __linux__
  starts_unasked_ = device.vendor == "NVIDIA";
#endif
}

Context::~Context() = default;

void Context::check_usable() const {
  fail_if_forked();
  if (!loss_.empty()) throw Error(Fault::device, loss_);
}

cl_command_queue Context::queue() const {
  check_usable();
  return queue_.get();
}

Handle<cl_command_queue> Context::new_queue() const {
  check_usable();
  return create("open a queue", cl::CreateCommandQueue, handle(), device_.handle, 0U);
}

void Context::submit() {
  // NVIDIA's Linux driver starts each command at once, and a flush there adds 0.6 microseconds.
  // If a flush fails, so will the next wait, or else that wait starts the work.
  if (!starts_unasked_) cl::Flush(queue_.get());
  ++backlog_;
}

Handle<cl_event> Context::mark() const {
  cl_event event = nullptr;
  check(cl::EnqueueMarkerWithWaitList(queue(), 0, nullptr, &event), "finish its work");
  Handle<cl_event> marker(event);
  check(cl::Flush(queue()), "finish its work");
  return marker;
}

void Context::finish() {
  check_usable();
  if (backlog_ == 0 && !is_lent_) return;
  watch([&] { wait_for(mark().get()); });
  note_idle();
}

void Context::note_idle() {
  backlog_ = 0;
  pool_.shed();
}

// Drivers have no code for a lost device. But after a command has failed, no array can be trusted;
// and a device that refuses a marker will refuse everything.
void Context::fail_if_lost(const DriverFailure& failure) {
  try {
    if (!failure.ended_work && status_of(mark().get()) >= 0) return;
  } catch (const DriverFailure&) {
    // It is lost, and the first code says more than this one.
  }
  loss_ = concat(device_.name, " was lost, with the arrays that were only there. ");
  if (device_.has_watchdog) {
    loss_ += concat(time_limit, ", which is the likely cause: cut long work into several launches",
                    ". ");
  }
  loss_ += concat("A kernel that goes outside its arrays can ", device_.has_watchdog ? "also " : "",
                  "do this. gpu_use() gets a working device (", code_name(failure.code), ").");
  lanes_.clear();
  pool_.shed();
  check_usable();
}

void wait_for(cl_event event) {
  // A driver's own wait can't be interrupted. Short waits spin; a long one sleeps for a small
  // share of what it has already waited, so that it never adds more than that share.
  constexpr double spin_seconds = 2e-3;
  constexpr double sleep_share = 1.0 / 128;
  constexpr double longest_sleep = 0.02;
  const double start = seconds_now();
  while (true) {
    if (const int32_t status = status_of(event); status <= 0) return check_outcome(status);
    const double waited = seconds_now() - start;
    if (waited < spin_seconds) {
      std::this_thread::yield();
      continue;
    }
    embedder()->check_interrupt();
    std::this_thread::sleep_for(
        std::chrono::duration<double>(std::min(waited * sleep_share, longest_sleep)));
  }
}

}  // namespace anygpu
