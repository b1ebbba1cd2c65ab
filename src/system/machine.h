// The host's processors and memory.
#pragma once

#include <cstddef>

namespace anygpu {

// The processors that this process may run on.
int usable_cores();

size_t physical_memory();

// Page faults take most of the time of filling new memory. This asks for large pages under a large
// block, and for all the pages of a smaller one at once.
void prepare_to_fill(void* data, size_t bytes);

}  // namespace anygpu
