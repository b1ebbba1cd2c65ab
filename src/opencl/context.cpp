#include "opencl/context.h"

#include <map>
#include <thread>

#include "opencl/quiet.h"
#include "opencl/transfer.h"
#include "system/embedder.h"

namespace anygpu {
namespace {

// Each queued command holds host memory, and a loop in R can queue faster than a device works.
constexpr int max_backlog = 4096;

// Never destroyed: at exit, a driver may already have shut itself down.
std::map<int, std::shared_ptr<Context>>& open_contexts() {
  static auto& contexts = *new std::map<int, std::shared_ptr<Context>>;
  return contexts;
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
  context_ =
      create("start", cl::CreateContext, properties.data(), 1U, &device.handle, nullptr, nullptr);
  queue_ = new_queue();
#ifdef __linux__
  starts_unasked_ = device.vendor == "NVIDIA";
#endif
}

Context::~Context() = default;

cl_command_queue Context::queue() const {
  fail_if_forked();
  return queue_.get();
}

Handle<cl_command_queue> Context::new_queue() const {
  return create("open a queue", cl::CreateCommandQueue, handle(), device_.handle, 0U);
}

void Context::submit() {
  // NVIDIA's Linux driver starts each command at once, and a flush there adds 0.6 microseconds.
  if (!starts_unasked_) check(cl::Flush(queue_.get()), "start its work");
  if (++backlog_ >= max_backlog) finish();
}

void Context::finish() {
  cl_command_queue waiting = queue();
  if (backlog_ == 0 && !is_lent_) return;
  cl_event event = nullptr;
  check(cl::EnqueueMarkerWithWaitList(waiting, 0, nullptr, &event), "finish its work");
  const Handle<cl_event> marker(event);
  check(cl::Flush(waiting), "finish its work");
  wait_for(event);
  backlog_ = 0;
}

const std::shared_ptr<Context>& context_of(int id) {
  fail_if_forked();
  auto& contexts = open_contexts();
  const auto known = contexts.find(id);
  if (known != contexts.end()) return known->second;
  auto context = std::make_shared<Context>(survey().devices.at(static_cast<size_t>(id - 1)));
  return contexts[id] = std::move(context);
}

void finish_every_context() {
  if (driver_is_parents()) return;
  for (const auto& [id, context] : open_contexts()) context->finish();
}

void wait_for(cl_event event) {
  // A driver's own wait can't be interrupted. Short waits spin; a long one sleeps for a small
  // share of what it has already waited, so that it never adds more than that share.
  constexpr double spin_seconds = 2e-3;
  constexpr double sleep_share = 1.0 / 128;
  constexpr double longest_sleep = 0.02;
  const double start = seconds_now();
  while (true) {
    const auto status = info<int32_t>(cl::GetEventInfo, event, cl::EVENT_COMMAND_EXECUTION_STATUS);
    if (status <= 0) return check(status, "finish its work");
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
