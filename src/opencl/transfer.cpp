#include "opencl/transfer.h"

#include <algorithm>
#include <optional>

#include "system/embedder.h"
#include "system/threads.h"

namespace anygpu {
namespace {

// Measured on an H100 with 16 cores. Eight lanes fill its bus on the way up, within 64 MB of pinned
// memory. Chunks of 256 KB took half as long again as these on 8 MB.
constexpr size_t max_lanes = 8;
constexpr size_t slot_bytes = size_t{4} << 20;
constexpr size_t least_chunk = size_t{1} << 20;
constexpr size_t chunk_grain = 4096;

struct Chunk {
  size_t offset;
  size_t bytes;
};

// One transfer. With a single lane it uses the context's own queue, and so needs no extra wait.
class Transfer {
 public:
  Transfer(const Buffer& buffer, size_t offset, size_t bytes)
      : context_(*buffer.context()), next_(offset), end_(offset + bytes) {
    if (bytes >= 2 * least_chunk) {
      const auto threads = static_cast<size_t>(embedder()->threads());
      lanes_ = std::min({bytes / least_chunk, max_lanes, threads});
    }
    chunk_ = std::clamp(bytes / (4 * lanes_) / chunk_grain * chunk_grain, least_chunk, slot_bytes);
  }

  // One lane's view of the transfer.
  struct Worker {
    Transfer& transfer;
    Lane& lane;
    cl_command_queue queue;
    bool on_main_thread;
    const std::atomic<bool>& stop;

    std::optional<Chunk> take_chunk() const {
      const size_t offset = transfer.next_.fetch_add(transfer.chunk_);
      if (offset >= transfer.end_ || stop) return std::nullopt;
      if (on_main_thread && transfer.end_ >= least_chunk) embedder()->check_interrupt();
      return Chunk{offset, std::min(transfer.chunk_, transfer.end_ - offset)};
    }

    void settle(Lane::Slot& slot) const {
      cl_event event = slot.busy.get();
      if (event == nullptr) return;
      // Only on the context's own queue can a copy be stuck behind a long kernel.
      if (transfer.lanes_ == 1) wait_for(event);
      const Handle<cl_event> done = std::move(slot.busy);
      if (transfer.lanes_ == 1) return;
      const int32_t code = cl::WaitForEvents(1, &event);
      if (code == cl::EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) check_outcome(code);
      check(code, "transfer data");
    }

    Lane::Slot& free_slot() const {
      Lane::Slot& slot = lane.slots[++lane.turn % 2];
      settle(slot);
      return slot;
    }

    template <class Enqueue>
    void start(Enqueue enqueue, cl_mem memory, const Chunk& chunk, Lane::Slot& slot) const {
      cl_event event = nullptr;
      check(enqueue(queue, memory, 0, chunk.offset, chunk.bytes, slot.data, 0, nullptr, &event),
            "transfer data");
      slot.busy.reset(event);
      check(cl::Flush(queue), "transfer data");
    }
  };

  template <class Work>
  void run(Work work) {
    cl_command_queue main_queue = context_.queue();
    auto& lanes = context_.lanes();
    // A driver may hold a new lane until the device is idle, in a wait that can't be interrupted.
    if (lanes_ > 1 || lanes.empty()) context_.finish();
    while (lanes.size() < lanes_) lanes.push_back(std::make_unique<Lane>(context_));
    if (lanes_ == 1) {
      const std::atomic<bool> never{false};
      return work(Worker{*this, *lanes[0], main_queue, true, never});
    }
    run_on_threads(static_cast<int>(lanes_), [&](int thread, const std::atomic<bool>& stop) {
      Lane& lane = *lanes[static_cast<size_t>(thread)];
      const Worker worker{*this, lane, lane.queue.get(), thread == 0, stop};
      try {
        work(worker);
        for (Lane::Slot& slot : lane.slots) worker.settle(slot);
      } catch (...) {
        cl::Finish(worker.queue);  // The buffer may go back to the pool now.
        throw;
      }
    });
  }

  bool is_pending() const { return lanes_ == 1; }

 private:
  Context& context_;
  std::atomic<size_t> next_;
  size_t end_;
  size_t lanes_ = 1;
  size_t chunk_;
};

}  // namespace

Lane::Lane(const Context& context) : queue(context.new_queue()) {
  const char* doing = "pin host memory for transfers";
  pinned = create(doing, cl::CreateBuffer, context.handle(),
                  cl::MEM_READ_WRITE | cl::MEM_ALLOC_HOST_PTR, 2 * slot_bytes, nullptr);
  int32_t code = cl::SUCCESS;
  void* data = cl::EnqueueMapBuffer(queue.get(), pinned.get(), 1, cl::MAP_READ | cl::MAP_WRITE, 0,
                                    2 * slot_bytes, 0, nullptr, nullptr, &code);
  check(code, doing);
  slots[0].data = static_cast<char*>(data);
  slots[1].data = slots[0].data + slot_bytes;
}

Lane::~Lane() {
  if (driver_is_parents()) return;
  // One command's failure need not have stopped a copy into these areas.
  for (const Slot& slot : slots) {
    if (cl_event event = slot.busy.get()) cl::WaitForEvents(1, &event);
  }
  cl::EnqueueUnmapMemObject(queue.get(), pinned.get(), slots[0].data, 0, nullptr, nullptr);
}

void upload(Buffer& buffer, size_t offset, size_t bytes, const ChunkWork& fill) {
  if (bytes == 0) return;
  Context& context = *buffer.context();
  context.perform(Work::upload, "", bytes, [&] {
    Transfer transfer(buffer, offset, bytes);
    transfer.run([&](const Transfer::Worker& worker) {
      while (const auto chunk = worker.take_chunk()) {
        Lane::Slot& slot = worker.free_slot();
        fill(slot.data, chunk->offset, chunk->bytes);
        // Counted first, since start() can fail with the write already queued.
        if (transfer.is_pending()) context.submit();
        worker.start(cl::EnqueueWriteBuffer, buffer.memory(), *chunk, slot);
      }
    });
  });
}

void download(const Buffer& buffer, size_t offset, size_t bytes, const ChunkWork& drain) {
  if (bytes == 0) return;
  buffer.context()->perform(Work::download, "", bytes, [&] {
    Transfer(buffer, offset, bytes).run([&](const Transfer::Worker& worker) {
      std::optional<Chunk> arriving;
      Lane::Slot* arriving_in = nullptr;
      do {
        const auto next = worker.take_chunk();
        Lane::Slot* next_in = next ? &worker.free_slot() : nullptr;
        if (next) worker.start(cl::EnqueueReadBuffer, buffer.memory(), *next, *next_in);
        if (arriving) {
          worker.settle(*arriving_in);
          drain(arriving_in->data, arriving->offset, arriving->bytes);
        }
        arriving = next;
        arriving_in = next_in;
      } while (arriving);
    });
  });
  buffer.context()->note_idle();
}

}  // namespace anygpu
