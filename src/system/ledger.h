// The counts behind gpu_stats() and the records behind gpu_profile().
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "system/embedder.h"

namespace anygpu {

enum class Work { launch, build, load, upload, download, copy, fill };

struct Record {
  Work work;
  std::string name;
  int device;
  double bytes;
  double start;  // seconds
  double seconds;
  std::string call;
};

struct Ledger {
  double launches = 0;
  double builds = 0;
  double bytes_up = 0;
  double bytes_down = 0;
  double buffers = 0;
  int profiles = 0;  // how many are running
  std::vector<Record> records;
};

inline Ledger ledger;

inline double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// Does `act` and counts it. For a profile it is timed, with a `settle` on each side.
template <class Act, class Settle>
void account(Work work, const std::string& name, int device, size_t bytes, Act act, Settle settle) {
  const auto size = static_cast<double>(bytes);
  if (ledger.profiles > 0) {
    settle();
    const double start = seconds_now();
    act();
    settle();
    const double seconds = seconds_now() - start;
    ledger.records.push_back({work, name, device, size, start, seconds, embedder()->caller()});
  } else {
    act();
  }
  if (work == Work::launch) ++ledger.launches;
  if (work == Work::build) ++ledger.builds;
  if (work == Work::upload) ledger.bytes_up += size;
  if (work == Work::download) ledger.bytes_down += size;
}

}  // namespace anygpu
