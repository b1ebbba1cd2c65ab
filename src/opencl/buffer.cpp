#include "opencl/buffer.h"

#include <algorithm>

namespace anygpu {
namespace {

// NVIDIA's driver fills the wrong bytes past 2^31, and says nothing. So a large buffer has its
// start filled, and the rest copied from that.
constexpr size_t max_fill_bytes = size_t{1} << 30;

// A whole number of every pattern.
constexpr size_t grain = 4096;

}  // namespace

Buffer::Buffer(std::shared_ptr<Context> context, size_t bytes, void* borrowed)
    : context_(std::move(context)), bytes_(bytes), borrowed_(borrowed) {
  context_->check_usable();
  block_.memory = context_->watch([&] {
    return create("make a buffer", cl::CreateBuffer, context_->handle(),
                  cl::MEM_READ_WRITE | cl::MEM_USE_HOST_PTR, bytes, borrowed);
  });
}

Buffer::~Buffer() {
  // After an interrupt or an error, a kernel may still be writing to what its owner will free.
  borrowed_ != nullptr ? context_->drain() : context_->pool().give_back(std::move(block_));
}

// OpenCL lets a buffer be read into the memory that it borrows. Only a driver that kept a copy of
// its own has anything to move.
void Buffer::hand_back() {
  context_->finish();
  context_->watch([&] {
    check(cl::EnqueueReadBuffer(context_->queue(), memory(), 1, 0, bytes_, borrowed_, 0, nullptr,
                                nullptr),
          "transfer data");
  });
}

cl_mem Buffer::memory() const {
  if (is_spoilt_) {
    fail(Fault::device, "This array's values are lost: ", context_->device().name,
         " failed part of the way through updating it in place.");
  }
  return block_.memory.get();
}

size_t Buffer::bytes_per_command() const {
  // A copy reads each byte and writes it.
  return work_per_command(context_->device()) / 2 / grain * grain;
}

void Buffer::copy(const Buffer& from, size_t from_offset, size_t offset, size_t bytes) {
  check(cl::EnqueueCopyBuffer(context_->queue(), from.memory(), memory(), from_offset, offset,
                              bytes, 0, nullptr, nullptr),
        "copy an array");
  context_->submit();
}

void Buffer::fill(const void* pattern, size_t size) {
  if (bytes_ == 0) return;
  context_->perform(Work::fill, "", bytes_, [&] {
    const size_t start = std::min({bytes_, max_fill_bytes, bytes_per_command()});
    check(cl::EnqueueFillBuffer(context_->queue(), memory(), pattern, size, 0, start, 0, nullptr,
                                nullptr),
          "fill an array");
    context_->submit();
    for (size_t done = start; done < bytes_; done += start) {
      copy(*this, 0, done, std::min(start, bytes_ - done));
    }
  });
}

void Buffer::copy_from(const Buffer& other) {
  if (bytes_ == 0) return;
  context_->perform(Work::copy, "", bytes_, [&] {
    const size_t step = bytes_per_command();
    for (size_t done = 0; done < bytes_; done += step) {
      copy(other, done, done, std::min(step, bytes_ - done));
    }
  });
}

}  // namespace anygpu
