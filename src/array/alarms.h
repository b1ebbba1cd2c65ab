// Warnings that depend on values. A kernel sets a byte on the device, and the byte is read when a
// result that came from that operation reaches the host.
#pragma once

#include <memory>
#include <vector>

#include "array/array.h"

namespace anygpu {

// Bits. R/array-device.R has their texts, in this order.
enum Warning : unsigned {
  nans_produced = 1,
  integer_overflow = 2,
  uneven_recycling = 4,
  pole_of_atanh = 8
};

// Those that are due to be shown.
inline unsigned due_warnings = 0;

// Zeroed bytes, which are handed out in turn and never used again.
struct AlarmPage {
  Array bytes;
  size_t used = 0;
};

// A page with room for `count` more.
std::shared_ptr<AlarmPage> alarm_page(const std::shared_ptr<Context>& context, size_t count);

struct Alarm {
  std::shared_ptr<AlarmPage> page;  // null once the byte has been read
  size_t place;
  unsigned warning;  // 0 once it is known not to be raised, or has been shown
};

// Those that bear on one array.
class Alarms {
 public:
  void add(std::shared_ptr<Alarm> alarm) { alarms_.push_back(std::move(alarm)); }
  void add(const Alarms& others);
  // Keeps the list short. It may wait for the device.
  void prune();
  // Makes due those that were raised, each once.
  void sound();

 private:
  void read();

  std::vector<std::shared_ptr<Alarm>> alarms_;
};

}  // namespace anygpu
