#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

#include "engine/crew.h"

namespace rowsort::engine {

// Pieces that a crew makes in parallel and that are used one at a time, in order. Only a fixed
// number exist, and whichever worker hands in the next one uses it, so none waits for its turn.
template <class Piece>
class OrderedQueue {
 public:
  OrderedQueue(Crew& crew, std::size_t pieces)
      : crew_(crew), pieces_(pieces), ready_(pieces, nullptr), free_count_(pieces) {
    for (Piece& piece : pieces_) free_.push_back(&piece);
  }

  // Waits for a free piece. A worker must take its piece before its ticket.
  Piece& take() {
    for (;;) {
      crew_.await([&] { return free_count_ > 0; });
      const std::lock_guard lock(mutex_);
      if (free_.empty()) continue;
      // The last to be freed is the likeliest to be in the cache.
      Piece* piece = free_.back();
      free_.pop_back();
      --free_count_;
      return *piece;
    }
  }

  void put_back(Piece& piece) {
    const std::lock_guard lock(mutex_);
    make_free(piece);
  }

  // Tickets count from 0. Calls `use` on each piece whose turn has come.
  template <class Use>
  void hand_in(std::uint64_t ticket, Piece& piece, Use use) {
    std::unique_lock lock(mutex_);
    ready_[ticket % ready_.size()] = &piece;
    if (in_use_) return;
    in_use_ = true;
    while (Piece* next = std::exchange(ready_[next_ % ready_.size()], nullptr)) {
      ++next_;
      lock.unlock();
      use(*next);
      lock.lock();
      make_free(*next);
    }
    in_use_ = false;
  }

 private:
  void make_free(Piece& piece) {
    free_.push_back(&piece);
    ++free_count_;
    crew_.wake();
  }

  Crew& crew_;
  std::vector<Piece> pieces_;
  std::mutex mutex_;
  std::vector<Piece*> free_;
  std::vector<Piece*> ready_;  // a ring, by ticket
  std::atomic<std::size_t> free_count_;
  std::uint64_t next_ = 0;
  bool in_use_ = false;
};

}  // namespace rowsort::engine
