// Sorts rows that nest. A subtree is sorted inside as it is read, and then goes on as one row under
// its root's key.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "pipeline/scan_stats.h"
#include "sort/sorter.h"

namespace rowsort::table {

class SubtreeSorter {
 public:
  // `rows` are consecutive in their text, and are whole subtrees. The result lasts until the next
  // call. Each subtree keeps its offset, unless `counts` appends its count of rows.
  sorting::KeyedBatch sort(const sorting::KeyedBatch& rows, std::span<const std::uint32_t> depths,
                           bool counts);
  // Of those rows: the first that had to move above a sibling.
  [[nodiscard]] const std::optional<pipeline::Inversion>& inversion() const { return inversion_; }

 private:
  void find_subtrees(std::span<const std::uint32_t> depths);
  void push_children(const sorting::KeyedBatch& rows, std::uint32_t parent);
  void note_inversion(const sorting::KeyedBatch& rows);

  Buffer<std::uint32_t> subtree_ends_;  // for each row, the one after its last descendant
  Buffer<std::uint32_t> pending_;       // a stack
  Buffer<std::uint32_t> children_;
  Buffer<sorting::Record> child_keys_;
  sorting::KeySorter order_;

  Bytes text_;
  Buffer<std::uint32_t> bounds_;
  Buffer<std::uint32_t> key_begins_;
  Buffer<std::uint32_t> key_ends_;
  Buffer<std::uint32_t> root_begins_;
  std::optional<pipeline::Inversion> inversion_;
};

}  // namespace rowsort::table
