// Bytes on a device. They go back to its pool when the Buffer is destroyed.
#pragma once

#include <memory>

#include "opencl/context.h"

namespace anygpu {

class Buffer {
 public:
  Buffer(std::shared_ptr<Context> context, size_t bytes)
      : context_(std::move(context)), block_(context_->pool().take(bytes)), bytes_(bytes) {}
  // Borrows memory of the host's, in which a CPU driver works with no copy. It must outlive this.
  Buffer(std::shared_ptr<Context> context, size_t bytes, void* borrowed);
  ~Buffer();
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  const std::shared_ptr<Context>& context() const { return context_; }
  cl_mem memory() const;
  size_t bytes() const { return bytes_; }

  // Repeats a pattern whose size is a power of two, up to 128, that divides bytes().
  void fill(const void* pattern, size_t size);
  void copy_from(const Buffer& other);
  // Waits until the borrowed memory holds all that kernels have written.
  void hand_back();
  // Says that only a part of an update was made. From now on, memory() fails.
  void spoil() { is_spoilt_ = true; }

 private:
  size_t bytes_per_command() const;
  void copy(const Buffer& from, size_t from_offset, size_t offset, size_t bytes);

  std::shared_ptr<Context> context_;
  Block block_;
  size_t bytes_;
  void* borrowed_ = nullptr;
  bool is_spoilt_ = false;
};

}  // namespace anygpu
