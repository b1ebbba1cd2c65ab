// Numbers on a device. Copies of an Array share its buffer, which is written only while unshared.
#pragma once

#include <memory>

#include "kernel/values.h"
#include "opencl/buffer.h"

namespace anygpu {

class Array {
 public:
  Array() = default;
  // The values are left unset.
  Array(const std::shared_ptr<Context>& context, Layout layout, size_t count);
  // In the memory of `borrowed`; see Buffer.
  Array(const std::shared_ptr<Context>& context, const Values& borrowed);

  Buffer& buffer() const { return *buffer_; }
  const std::shared_ptr<Context>& context() const { return buffer_->context(); }
  Layout layout() const { return layout_; }
  size_t count() const { return count_; }
  // Whether the buffer has more owners than these.
  bool is_shared(long owners = 1) const { return buffer_.use_count() > owners; }
  explicit operator bool() const { return buffer_ != nullptr; }

  // These throw Misfit. In a padded array, write() takes whole 3-vectors.
  void write(size_t first, const Values& values, Rounding rounding = Rounding::allowed);
  void read(size_t first, const Values& values) const;
  void fill(const Values& one);

  Array copy() const;
  // A new array on the same device, by the rules of encode() and decode().
  Array converted(Layout layout) const;

 private:
  bool convert_on_device(Array& result) const;

  std::shared_ptr<Buffer> buffer_;
  Layout layout_;
  size_t count_ = 0;
};

Array zero_integers(const std::shared_ptr<Context>& context, size_t count);

// Numbers that pass through the host in pieces go this many at a time: whole 3-vectors, 24 MB.
constexpr size_t slab_count = size_t{3} << 20;

}  // namespace anygpu
