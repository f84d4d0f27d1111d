// Sorts records that are in memory by key, stably, without moving them.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.h"
#include "sort/records.h"

namespace rowsort::sorting {

// It packs a few key bytes and the record's index into one integer, sorts the integers, and repeats
// on each run that ties.
class KeySorter {
 public:
  // No key may be a proper prefix of another.
  void sort(std::span<const Record> records);

  // The index of the record that comes at `rank`.
  [[nodiscard]] std::size_t operator[](std::size_t rank) const {
    return entries_[rank] & index_mask_;
  }

 private:
  // Entries whose keys are equal up to `depth`, in index order.
  struct Tie {
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t depth;
  };

  struct Packed {
    bool differ;  // in the bytes that were packed
    bool go_on;   // some key does, past those
  };

  void break_tie(Tie tie);
  Packed pack(Tie tie);
  [[nodiscard]] std::uint32_t shared_depth(Tie tie) const;
  void find_ties(Tie sorted);

  std::span<const Record> records_;
  Buffer<std::int64_t> storage_;  // for the next two, with their margins
  std::int64_t* entries_ = nullptr;
  std::int64_t* scratch_ = nullptr;
  Buffer<Tie> ties_;
  std::uint64_t index_mask_ = 0;
  std::uint32_t step_ = 0;  // key bytes in an entry
};

}  // namespace rowsort::sorting
