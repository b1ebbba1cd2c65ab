// A device's memory. New buffers are slow, so freed ones are kept for reuse. R's collector can't
// see device memory, so the pool asks for a collection as the memory in use grows.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "opencl/loader.h"

namespace anygpu {

class Context;

struct Block {
  Handle<cl_mem> memory;
  size_t capacity = 0;
};

class Pool {
 public:
  explicit Pool(Context& context) : context_(context) {}

  Block take(size_t bytes);
  void give_back(Block block) noexcept;
  // Collects garbage now, if take() would have to.
  void make_room(size_t bytes);
  // Call before a wait for the device. If the largest buffer taken since the last call could not be
  // taken again without a collection, that is made now, while the device is at work.
  void collect_ahead();
  // Frees what the pool holds beyond its share. Call it only while the device is idle: NVIDIA's
  // driver would wait for that, and the user could not interrupt it.
  void shed() { trim_to(most_pooled()); }

  size_t in_use() const { return in_use_; }
  size_t pooled() const { return pooled_; }
  size_t limit() const;

 private:
  Block find(size_t bytes);
  size_t free_capacity_for(size_t bytes) const;  // 0 if no free block fits
  Block reuse(size_t bytes);
  Block withdraw(size_t capacity);
  Block allocate(size_t bytes, int32_t& code);
  bool is_collection_due(size_t bytes) const;
  void collect(bool full);
  size_t most_pooled() const;
  void trim_to(size_t bytes);

  Context& context_;
  std::map<size_t, std::vector<Handle<cl_mem>>> free_;  // by capacity; none is empty
  size_t in_use_ = 0;
  size_t pooled_ = 0;
  size_t blocks_ = 0;  // in use
  size_t largest_taken_ = 0;
  size_t bytes_after_collection_ = 0;
  size_t blocks_after_collection_ = 0;
};

// "1.5 GB"
std::string describe_bytes(double bytes);

}  // namespace anygpu
