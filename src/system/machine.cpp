#include "system/machine.h"

#include <algorithm>
#include <cstdint>
#include <thread>

#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace anygpu {

int usable_cores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

size_t physical_memory() {
#ifdef _WIN32
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  GlobalMemoryStatusEx(&status);
  return status.ullTotalPhys;
#else
  static const auto bytes = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return bytes;
#endif
}

void prepare_to_fill([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr int populate_for_writing = 23;  // MADV_POPULATE_WRITE, which older headers lack
  constexpr size_t large_page = size_t{2} << 20;
  constexpr size_t many_pages = size_t{128} << 10;
  if (bytes < many_pages) return;
  const bool is_large = bytes >= 2 * large_page;
  const size_t page = is_large ? large_page : static_cast<size_t>(sysconf(_SC_PAGESIZE));
  const size_t skipped = -reinterpret_cast<uintptr_t>(data) % page;
  madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / page * page,
          is_large ? MADV_HUGEPAGE : populate_for_writing);
#endif
}

}  // namespace anygpu
