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

void prefer_large_pages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t large_page = size_t{2} << 20;
  if (bytes < 2 * large_page || getenv("AG_NOHUGE")) return;
  if (getenv("AG_WHOLE")) {
    madvise((void*)((uintptr_t)data & ~4095UL), bytes + 4096, MADV_HUGEPAGE);
    return;
  }
  const size_t skipped = -reinterpret_cast<uintptr_t>(data) % large_page;
  madvise(static_cast<char*>(data) + skipped, (bytes - skipped) / large_page * large_page,
          MADV_HUGEPAGE);
#endif
}

}  // namespace anygpu
