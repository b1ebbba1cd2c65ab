#include "opencl/contexts.h"

#include <map>
#include <utility>

#include "system/embedder.h"
#include "system/threads.h"

namespace anygpu {
namespace {

// Null for a device that failed to start. Never destroyed: at exit, a driver may already have shut
// itself down.
std::map<int, std::shared_ptr<Context>>& contexts() {
  static auto& by_id = *new std::map<int, std::shared_ptr<Context>>;
  return by_id;
}

bool works(const std::shared_ptr<Context>& context) { return context && context->is_usable(); }

// CPU drivers compile a kernel again when it starts. One that still runs after this long has been
// compiled, and may never end.
class Impatient : public Embedder {
 public:
  void check_interrupt() override {
    if (seconds_now() > deadline_) fail(Fault::device, "The device is still at work.");
  }

 private:
  double deadline_ = seconds_now() + 5;
};

}  // namespace

const std::shared_ptr<Context>& context_of(int id) {
  fail_if_forked();
  std::shared_ptr<Context>& context = contexts()[id];
  if (!works(context)) {
    context.reset();
    context = std::make_shared<Context>(survey().devices.at(static_cast<size_t>(id - 1)));
  }
  return context;
}

std::string trouble_with(int id) {
  try {
    if (contexts().count(id) != 0) context_of(id);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

void finish_every_context() {
  for (const auto& [id, context] : contexts()) {
    if (!works(context)) continue;
    context->pool().collect_ahead();
    context->finish();
  }
}

void let_drivers_settle() noexcept {
  if (driver_is_parents()) return;
  wait_for_abandoned_work();
  Impatient impatient;
  Embedder* const usual = std::exchange(embedder(), &impatient);
  try {
    finish_every_context();
  } catch (const std::exception&) {
    // Nobody is left to want the results.
  }
  embedder() = usual;
}

}  // namespace anygpu
