// One device in use: its context, its in-order queue, its memory and its staging areas.
#pragma once

#include <memory>
#include <vector>

#include "opencl/devices.h"
#include "opencl/pool.h"
#include "system/ledger.h"

namespace anygpu {

struct Lane;

class Context {
 public:
  explicit Context(const Device& device);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  const Device& device() const { return device_; }
  cl_context handle() const { return context_.get(); }
  Pool& pool() { return pool_; }
  std::vector<std::unique_ptr<Lane>>& lanes() { return lanes_; }

  // Fails in a forked child.
  cl_command_queue queue() const;
  Handle<cl_command_queue> new_queue() const;

  // Call after queueing commands. It starts them, and keeps the backlog bounded.
  void submit();
  // Waits for everything queued. The user can interrupt it.
  void finish();
  // From now on, other code may queue commands with no submit().
  void lend() { is_lent_ = true; }

  template <class Act>
  void perform(Work work, const std::string& name, size_t bytes, Act act) {
    account(work, name, device_.id, bytes, act, [&] { finish(); });
  }

 private:
  Device device_;
  Handle<cl_context> context_;
  Handle<cl_command_queue> queue_;
  Pool pool_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  int backlog_ = 0;
  bool starts_unasked_ = false;
  bool is_lent_ = false;
};

// The context of the device with this id, opened at the first call.
const std::shared_ptr<Context>& context_of(int id);

void finish_every_context();

void fail_if_forked();

// Waits for a command that has been flushed. The user can interrupt it: main thread only.
void wait_for(cl_event event);

}  // namespace anygpu
