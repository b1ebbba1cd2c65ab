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

  // False in a forked child, and once the device has been lost with all that was on it.
  bool is_usable() const { return loss_.empty() && !driver_is_parents(); }
  void check_usable() const;
  bool is_idle() const { return backlog_ == 0 || !is_usable(); }

  // These fail unless it is usable.
  cl_command_queue queue() const;
  Handle<cl_command_queue> new_queue() const;

  // Call after queueing commands, to start them. It can't fail, so no operation is left half done.
  void submit();
  // Waits for everything queued. The user can interrupt it.
  void finish();
  // The same for a destructor: it can't be interrupted, and can't fail.
  void drain() const noexcept { cl::Finish(queue_.get()); }
  // Call once the last command queued is known to be complete, which spares finish() its wait.
  void note_idle();
  // From now on, other code may queue commands with no submit().
  void lend() { is_lent_ = true; }

  // Wraps calls to the driver, so that a failure names the device and says whether it is lost.
  template <class Act>
  auto watch(Act act) {
    try {
      return act();
    } catch (const DriverFailure& failure) {
      fail_if_lost(failure);
      throw Error(DriverFailure(failure.code, failure.doing, device_.name));
    }
  }
  void fail_if_lost(const DriverFailure& failure);

  // Does one whole operation: watched, counted, and behind a bounded backlog.
  template <class Act>
  void perform(Work work, const std::string& name, size_t bytes, Act act) {
    check_usable();
    if (backlog_ >= max_backlog) finish();
    watch([&] { account(work, name, device_.id, bytes, act, [&] { finish(); }); });
  }

 private:
  // Each queued command holds host memory, and a loop in R can queue faster than a device works.
  static constexpr int max_backlog = 4096;

  // An event that is complete once everything queued so far is.
  Handle<cl_event> mark() const;

  Device device_;
  Handle<cl_context> context_;
  Handle<cl_command_queue> queue_;
  Pool pool_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::string loss_;  // the error for each use, once the device is lost
  int backlog_ = 0;
  bool starts_unasked_ = false;
  bool is_lent_ = false;
};

void fail_if_forked();

// Waits for a command that has been flushed. The user can interrupt it: main thread only.
void wait_for(cl_event event);

}  // namespace anygpu
