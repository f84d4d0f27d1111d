#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "engine/crew.h"

namespace rowsort::engine {

// Pieces that a crew makes in parallel and that are used one at a time, in order. Only a fixed
// number exist.
//
// The worker that made the queue uses them, between making its own. It alone can be cancelled or
// interrupted, so no other may wait for an output that has stalled.
template <class Piece>
class OrderedQueue {
 public:
  OrderedQueue(Crew& crew, std::size_t pieces, std::function<void(const Piece&)> use)
      : crew_(crew), use_(std::move(use)), pieces_(pieces), ready_(pieces), free_count_(pieces) {
    for (Piece& piece : pieces_) free_.push_back(&piece);
  }

  // Waits for a free piece. A worker must take its piece before its ticket.
  Piece& take() {
    for (;;) {
      await_free(1);
      const std::lock_guard lock(mutex_);
      if (free_.empty()) continue;
      // The last to be freed is the likeliest to be in the cache.
      Piece* piece = free_.back();
      free_.pop_back();
      --free_count_;
      return *piece;
    }
  }

  // Tickets count from 0.
  void hand_in(std::uint64_t ticket, Piece& piece) {
    ready_[ticket % ready_.size()] = &piece;
    if (!is_user()) crew_.wake();
  }

  // Each worker's last call, with the piece for which no ticket was left.
  void leave(Piece& piece) {
    make_free(piece);
    if (is_user()) await_free(pieces_.size());
  }

 private:
  [[nodiscard]] bool is_user() const { return std::this_thread::get_id() == user_; }
  std::atomic<Piece*>& next() { return ready_[next_ticket_ % ready_.size()]; }

  void await_free(std::size_t count) {
    if (!is_user()) return crew_.await([&] { return free_count_ >= count; });
    do {
      crew_.await([&] { return free_count_ >= count || next() != nullptr; });
      for (; Piece* piece = next().exchange(nullptr); ++next_ticket_) {
        use_(*piece);
        make_free(*piece);
      }
    } while (free_count_ < count);
  }

  void make_free(Piece& piece) {
    {
      const std::lock_guard lock(mutex_);
      free_.push_back(&piece);
      ++free_count_;
    }
    crew_.wake();
  }

  Crew& crew_;
  std::function<void(const Piece&)> use_;
  std::thread::id user_ = std::this_thread::get_id();
  std::vector<Piece> pieces_;
  std::vector<std::atomic<Piece*>> ready_;  // a ring, by ticket
  std::uint64_t next_ticket_ = 0;
  std::mutex mutex_;
  std::vector<Piece*> free_;
  std::atomic<std::size_t> free_count_;
};

}  // namespace rowsort::engine
