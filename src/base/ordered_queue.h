// Blocks that workers fill in parallel and that are used one at a time, in the order of their
// tickets. Only a fixed number exist.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/cpu_time.h"
#include "base/worker_group.h"

namespace rowsort {

// The worker that made the queue uses the blocks, between filling its own. It alone can be
// cancelled or interrupted, so no other may wait for an output that has stalled.
template <class Block>
class OrderedQueue {
 public:
  OrderedQueue(WorkerGroup& workers, std::size_t blocks, std::function<void(Block&)> use)
      : workers_(workers), used_(workers), use_(std::move(use)), blocks_(blocks), ready_(blocks) {
    for (Block& block : blocks_) free_.push_back(&block);
  }

  // Waits until a block is free for this ticket.
  Block& take(std::uint64_t ticket) {
    if (ticket >= blocks_.size()) await_used(ticket + 1 - blocks_.size());
    const std::lock_guard lock(mutex_);
    // The last to be freed is the likeliest to be in the cache.
    Block* block = free_.back();
    free_.pop_back();
    return *block;
  }

  void hand_in(std::uint64_t ticket, Block& block) {
    ready_[ticket % ready_.size()] = &block;
    is_user() ? await_used(0) : workers_.wake();
  }

  // Each worker's last call.
  void leave(std::uint64_t tickets) {
    if (is_user()) await_used(tickets);
  }

 private:
  [[nodiscard]] bool is_user() const { return std::this_thread::get_id() == user_; }
  std::atomic<Block*>& next() { return ready_[used_.now() % ready_.size()]; }

  void await_used(std::uint64_t count) {
    if (!is_user()) return used_.await(count);
    do {
      workers_.await([&] { return used_.has_reached(count) || next() != nullptr; });
      for (; Block* block = next().exchange(nullptr); used_.pass()) {
        const CountedAs writer(Activity::kWriter);
        use_(*block);
        const std::lock_guard lock(mutex_);
        free_.push_back(block);
      }
    } while (!used_.has_reached(count));
  }

  WorkerGroup& workers_;
  Sequencer used_;
  std::function<void(Block&)> use_;
  std::thread::id user_ = std::this_thread::get_id();
  std::vector<Block> blocks_;
  std::vector<std::atomic<Block*>> ready_;  // a ring, by ticket
  std::mutex mutex_;
  std::vector<Block*> free_;
};

}  // namespace rowsort
