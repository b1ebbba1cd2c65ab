#include "opencl/buffer.h"

#include <algorithm>

namespace anygpu {
namespace {

// NVIDIA's driver fills the wrong bytes past 2^31, and says nothing. So a large buffer has its
// start filled, and the rest copied from that.
constexpr size_t max_fill_bytes = size_t{1} << 30;

}  // namespace

void Buffer::copy(const Buffer& from, size_t offset, size_t bytes) {
  check(cl::EnqueueCopyBuffer(context_->queue(), from.memory(), memory(), 0, offset, bytes, 0,
                              nullptr, nullptr),
        "copy an array");
  context_->submit();
}

void Buffer::fill(const void* pattern, size_t size) {
  if (bytes_ == 0) return;
  context_->perform(Work::fill, "", bytes_, [&] {
    const size_t start = std::min(bytes_, max_fill_bytes);
    check(cl::EnqueueFillBuffer(context_->queue(), memory(), pattern, size, 0, start, 0, nullptr,
                                nullptr),
          "fill an array");
    context_->submit();
    for (size_t done = start; done < bytes_; done += start) {
      copy(*this, done, std::min(start, bytes_ - done));
    }
  });
}

void Buffer::copy_from(const Buffer& other) {
  if (bytes_ > 0) context_->perform(Work::copy, "", bytes_, [&] { copy(other, 0, bytes_); });
}

}  // namespace anygpu
