#include "opencl/buffer.h"

#include <algorithm>

namespace anygpu {
namespace {

// NVIDIA's driver keeps only the low 32 bits of a fill's size, and says nothing.
constexpr size_t max_command_bytes = size_t{1} << 30;

// `enqueue(offset, bytes)` gives the driver's code.
template <class Enqueue>
void in_commands(const Buffer& buffer, Work work, const char* doing, Enqueue enqueue) {
  if (buffer.bytes() == 0) return;
  buffer.context()->perform(work, "", buffer.bytes(), [&] {
    for (size_t offset = 0; offset < buffer.bytes(); offset += max_command_bytes) {
      check(enqueue(offset, std::min(max_command_bytes, buffer.bytes() - offset)), doing);
      buffer.context()->submit();
    }
  });
}

}  // namespace

void Buffer::fill(const void* pattern, size_t size) {
  in_commands(*this, Work::fill, "fill an array", [&](size_t offset, size_t bytes) {
    return cl::EnqueueFillBuffer(context_->queue(), memory(), pattern, size, offset, bytes, 0,
                                 nullptr, nullptr);
  });
}

void Buffer::copy_from(const Buffer& other) {
  in_commands(*this, Work::copy, "copy an array", [&](size_t offset, size_t bytes) {
    return cl::EnqueueCopyBuffer(context_->queue(), other.memory(), memory(), offset, offset, bytes,
                                 0, nullptr, nullptr);
  });
}

}  // namespace anygpu
