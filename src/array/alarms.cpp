#include "array/alarms.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace anygpu {
namespace {

constexpr size_t page_bytes = 512;
// A longer list is worth a wait for the device.
constexpr size_t most_unread = 512;

}  // namespace

std::shared_ptr<AlarmPage> alarm_page(const std::shared_ptr<Context>& context, size_t count) {
  static std::weak_ptr<AlarmPage> last;
  auto page = last.lock();
  if (!page || page->bytes.context() != context || page->used + count > page_bytes) {
    page = std::make_shared<AlarmPage>(AlarmPage{{context, {Scalar::u8}, page_bytes}});
    const uint32_t zero = 0;
    page->bytes.buffer().fill(&zero, sizeof zero);
    last = page;
  }
  return page;
}

void Alarms::add(const Alarms& others) {
  for (const auto& alarm : others.alarms_) {
    if (alarm->warning != 0) alarms_.push_back(alarm);
  }
}

void Alarms::read() {
  std::map<std::shared_ptr<AlarmPage>, std::array<uint8_t, page_bytes>> pages;
  for (const auto& alarm : alarms_) {
    if (!alarm->page) continue;
    const auto [page, is_new] = pages.try_emplace(alarm->page);
    if (is_new) alarm->page->bytes.read(0, {Scalar::u8, page->second.data(), page_bytes});
    if (page->second.at(alarm->place) == 0) alarm->warning = 0;
    alarm->page.reset();
  }
}

void Alarms::prune() {
  std::sort(alarms_.begin(), alarms_.end());
  alarms_.erase(std::unique(alarms_.begin(), alarms_.end()), alarms_.end());
  if (alarms_.size() <= most_unread) return;
  read();
  unsigned seen = 0;
  const auto says_nothing_new = [&](const auto& alarm) {
    return (alarm->warning & ~std::exchange(seen, seen | alarm->warning)) == 0;
  };
  alarms_.erase(std::remove_if(alarms_.begin(), alarms_.end(), says_nothing_new), alarms_.end());
}

void Alarms::sound() {
  if (alarms_.empty()) return;
  read();
  for (const auto& alarm : alarms_) due_warnings |= std::exchange(alarm->warning, 0);
  alarms_.clear();
}

}  // namespace anygpu
