#include "opencl/pool.h"

#include <algorithm>
#include <iomanip>
#include <utility>

#include "opencl/context.h"
#include "system/embedder.h"

namespace anygpu {
namespace {

constexpr size_t least_capacity = 256;
// Garbage may reach the larger of these and what survived the last collection.
constexpr size_t spare_blocks = 4096;
constexpr size_t spare_share_of_device = 32;
// A smaller result is ready too soon to hide any of a collection.
constexpr size_t least_for_collecting_ahead = size_t{1} << 20;
// Other programs need the card too.
constexpr size_t pooled_share_of_device = 4;

// Sixteen sizes to a doubling, so that at most 1/16 is wasted.
size_t size_class(size_t bytes, const Device& device) {
  // Oclgrind reports an access past a buffer's end, which spare bytes would hide.
  if (device.platform == "Oclgrind") return bytes;
  size_t step = least_capacity;
  while (step * 32 <= bytes) step *= 2;
  return (bytes + step - 1) / step * step;
}

}  // namespace

std::string describe_bytes(double bytes) {
  constexpr std::array<const char*, 5> units = {"bytes", "KB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return concat(std::setprecision(4), bytes, " ", units[unit]);
}

size_t Pool::limit() const {
  return std::min(context_.device().memory, embedder()->memory_limit());
}

Block Pool::withdraw(size_t capacity) {
  const auto blocks = free_.find(capacity);
  Block block{std::move(blocks->second.back()), capacity};
  blocks->second.pop_back();
  if (blocks->second.empty()) free_.erase(blocks);
  pooled_ -= capacity;
  return block;
}

void Pool::trim_to(size_t bytes) {
  while (pooled_ > bytes) withdraw(free_.rbegin()->first);
}

size_t Pool::most_pooled() const {
  return context_.is_usable() ? context_.device().memory / pooled_share_of_device : 0;
}

void Pool::collect(bool full) {
  embedder()->collect_garbage(full);
  bytes_after_collection_ = in_use_;
  blocks_after_collection_ = blocks_;
}

bool Pool::is_collection_due(size_t bytes) const {
  const size_t share = context_.device().memory / spare_share_of_device;
  const size_t spare = std::max(bytes_after_collection_, share);
  return in_use_ + bytes > std::min(limit(), bytes_after_collection_ + spare) ||
         blocks_ > blocks_after_collection_ + std::max(blocks_after_collection_, spare_blocks);
}

size_t Pool::free_capacity_for(size_t bytes) const {
  const auto fit = free_.lower_bound(bytes);
  return fit == free_.end() || fit->first > size_class(bytes, context_.device()) ? 0 : fit->first;
}

Block Pool::reuse(size_t bytes) {
  const size_t capacity = free_capacity_for(bytes);
  // The limit may have been lowered.
  return capacity == 0 || in_use_ + pooled_ > limit() ? Block{} : withdraw(capacity);
}

void Pool::collect_ahead() {
  const size_t bytes = std::exchange(largest_taken_, 0);
  if (bytes >= least_for_collecting_ahead && !context_.is_idle() && free_capacity_for(bytes) == 0 &&
      is_collection_due(bytes)) {
    collect(false);
  }
}

Block Pool::allocate(size_t bytes, int32_t& code) {
  const size_t room = limit() - std::min(limit(), in_use_);
  if (bytes > room) return {};
  const size_t capacity =
      std::min({size_class(bytes, context_.device()), room, context_.device().max_allocation});
  if (const size_t most = std::min(room - capacity, most_pooled()); pooled_ > most) {
    context_.finish();
    trim_to(most);
  }
  cl_command_queue queue = context_.queue();
  Handle<cl_mem> memory(
      cl::CreateBuffer(context_.handle(), cl::MEM_READ_WRITE, capacity, nullptr, &code));
  if (code == cl::SUCCESS) {
    // NVIDIA takes the memory at a buffer's first use. Use it now, while we can still make room.
    static const uint8_t zero = 0;
    code = cl::EnqueueWriteBuffer(queue, memory.get(), 0, 0, 1, &zero, 0, nullptr, nullptr);
  }
  if (code == cl::SUCCESS) {
    context_.submit();
    return {std::move(memory), capacity};
  }
  const char* doing = "make a buffer";
  if (!means_no_memory(code) && code != cl::OUT_OF_RESOURCES) check(code, doing);
  context_.fail_if_lost({code, doing});
  return {};
}

Block Pool::find(size_t bytes) {
  if (Block block = reuse(bytes); block.memory) return block;
  const Device& device = context_.device();
  if (is_collection_due(bytes)) {
    collect(false);
    if (Block block = reuse(bytes); block.memory) return block;
  }
  int32_t code = cl::SUCCESS;
  if (Block block = allocate(bytes, code); block.memory) return block;
  collect(true);
  if (Block block = reuse(bytes); block.memory) return block;
  context_.finish();
  trim_to(0);
  if (Block block = allocate(bytes, code); block.memory) return block;
  const bool is_users = limit() < device.memory;
  fail(Fault::memory, "Can't allocate ", describe_bytes(static_cast<double>(bytes)), " on ",
       device.name, ": arrays already use ", describe_bytes(static_cast<double>(in_use_)), " of ",
       is_users ? "the " : "its ", describe_bytes(static_cast<double>(limit())),
       is_users ? " that `anygpu.memory_limit` allows" : "",
       code == cl::SUCCESS ? "" : ", and the driver has no more (" + code_name(code) + ")", ".");
}

void Pool::make_room(size_t bytes) {
  for (const bool full : {false, true}) {
    if (in_use_ + bytes > limit() && bytes <= limit()) collect(full);
  }
}

Block Pool::take(size_t bytes) {
  const Device& device = context_.device();
  if (bytes > device.max_allocation) {
    fail(Fault::memory, "Can't allocate ", describe_bytes(static_cast<double>(bytes)), " on ",
         device.name, ": its largest allocation is ",
         describe_bytes(static_cast<double>(device.max_allocation)), ".");
  }
  Block block = context_.watch([&] { return find(std::max<size_t>(bytes, 1)); });
  in_use_ += block.capacity;
  largest_taken_ = std::max(largest_taken_, bytes);
  ++blocks_;
  ++ledger.buffers;
  return block;
}

void Pool::give_back(Block block) noexcept {
  in_use_ -= block.capacity;
  --blocks_;
  --ledger.buffers;
  bytes_after_collection_ = std::min(bytes_after_collection_, in_use_);
  blocks_after_collection_ = std::min(blocks_after_collection_, blocks_);
  pooled_ += block.capacity;
  free_[block.capacity].push_back(std::move(block.memory));
  if (context_.is_idle()) shed();
}

}  // namespace anygpu
