#include "opencl/buffer.h"

namespace anygpu {

void Buffer::fill(const void* pattern, size_t size) {
  if (bytes_ == 0) return;
  context_->perform(Work::fill, "", bytes_, [&] {
    check(cl::EnqueueFillBuffer(context_->queue(), memory(), pattern, size, 0, bytes_, 0, nullptr,
                                nullptr),
          "fill an array");
    context_->submit();
  });
}

void Buffer::copy_from(const Buffer& other) {
  if (bytes_ == 0) return;
  context_->perform(Work::copy, "", bytes_, [&] {
    check(cl::EnqueueCopyBuffer(context_->queue(), other.memory(), memory(), 0, 0, bytes_, 0,
                                nullptr, nullptr),
          "copy an array");
    context_->submit();
  });
}

}  // namespace anygpu
