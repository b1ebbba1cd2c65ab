// Moves data between the host and a Buffer. A card reaches its bus's speed only from pinned memory,
// and one thread can't copy that fast, so several threads pass chunks through pinned staging areas.
// The caller fills or drains each chunk, and converts types in the same pass.
#pragma once

#include <array>
#include <functional>

#include "opencl/buffer.h"

namespace anygpu {

// Called on any thread with a staging area and the place in the buffer that it stands for.
// Chunks start a multiple of 4096 bytes after the transfer's own offset.
using ChunkWork = std::function<void(void* staged, size_t offset, size_t bytes)>;

void upload(Buffer& buffer, size_t offset, size_t bytes, const ChunkWork& fill);
void download(const Buffer& buffer, size_t offset, size_t bytes, const ChunkWork& drain);

// One thread's queue and its two staging areas: it works on one while the device has the other.
struct Lane {
  struct Slot {
    char* data = nullptr;
    Handle<cl_event> busy;
  };

  explicit Lane(const Context& context);
  ~Lane();
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  Handle<cl_command_queue> queue;
  Handle<cl_mem> pinned;
  std::array<Slot, 2> slots;
  size_t turn = 0;
};

}  // namespace anygpu
