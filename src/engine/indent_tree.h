// Trees by indentation. A thread, which is a root with all its descendants, is sorted inside as it
// is read, and then goes through the engine as one row under its root's key.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/key_sorter.h"
#include "engine/records.h"
#include "table/window.h"

namespace rowsort::engine {

// The end of the whole threads that start in `range`, whose first row is a root; or range.begin if
// the first of them does not end in the window.
std::uint32_t end_of_threads(const table::Dialect& dialect, const table::Window& window,
                             table::ScanRange range, table::RowBatch& scratch);

class ThreadSorter {
 public:
  // `rows` are consecutive in their text, and are whole threads. The result lasts until the next
  // call. Each thread keeps its place.
  KeyedRows sort(const KeyedRows& rows);

  // Frees what a long thread made it allocate.
  void shrink();

 private:
  void find_subtrees(const KeyedRows& rows);
  void push_children(const KeyedRows& rows, std::uint32_t parent);
  void note_inversion(const KeyedRows& rows);

  struct Ancestor {
    std::uint32_t row;
    std::uint32_t indent;
  };

  io::Buffer<std::uint32_t> subtree_ends_;  // for each row, the one after its last descendant
  io::Buffer<Ancestor> ancestors_;
  io::Buffer<std::uint32_t> pending_;
  io::Buffer<std::uint32_t> children_;
  io::Buffer<Record> child_keys_;
  KeySorter order_;
  io::Bytes text_;
  io::Buffer<std::uint32_t> bounds_;
  io::Buffer<std::uint32_t> key_begins_;
  io::Buffer<std::uint32_t> key_ends_;
  std::optional<Inversion> inversion_;
};

}  // namespace rowsort::engine
