// The host's processors and memory.
#pragma once

#include <cstddef>

namespace anygpu {

// The processors that this process may run on.
int usable_cores();

size_t physical_memory();

// Asks for large pages under new memory that is about to be filled. Otherwise page faults take most
// of the time of a download.
void prefer_large_pages(void* data, size_t bytes);

}  // namespace anygpu
