// Finds the repeats among rows that tie, in a fixed memory. With no key, a format's own keys order
// the rows, but may not make them equal.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "base/monitor.h"
#include "base/tuning.h"

namespace rowsort::ops {

// Gives the bytes that two whole, padded payloads share if their rows are the same throughout. They
// last until the next call.
using RowContent = std::function<std::string_view(std::string_view row)>;

// Takes the rows of one tie after another. Those that do not fit its memory are sorted on disk.
class DistinctRows {
 public:
  // Of the rows that have one content.
  struct Tally {
    std::uint64_t count = 1;
    std::uint64_t first = 0;   // its place
    std::uint64_t second = 0;  // likewise, if there is one
  };
  // Gets the first row of each content, padded, in the order that they came.
  using Use = std::function<void(std::string_view row, const Tally& tally)>;

  // With no `content`, all the rows of a tie are the same.
  DistinctRows(RowContent content, Budget budget, Monitor& monitor);
  ~DistinctRows();

  // `row` is padded, and places ascend.
  void add(std::string_view row, std::uint64_t place);
  // Gives some rows before their tie has ended, and so before their tallies are known.
  void give_early(const Use& use);
  // Gives all the others.
  void end_tie(const Use& use);

 private:
  class Overflow;
  struct Entry {
    std::uint64_t end = 0;  // in text_
    std::uint64_t hash = 0;
    Tally tally;
  };

  [[nodiscard]] std::string_view row_at(std::size_t index) const;
  void add_by_hash(std::string_view row, std::uint64_t place, std::uint64_t hash);
  void hold(std::string_view row, std::uint64_t place, std::uint64_t hash);
  void index_entries();
  bool have_one_content(std::string_view a, std::string_view b);

  RowContent content_;
  Budget budget_;
  Monitor& monitor_;
  std::uint64_t room_;

  Bytes text_;
  Buffer<Entry> entries_;
  // A hash table of indexes from 1. It is empty until the tie has two unlike rows.
  Buffer<std::uint32_t> slots_;
  std::size_t last_ = 0;  // the entry of the last row, which the next often repeats
  std::size_t given_ = 0;
  std::string scratch_;
  std::unique_ptr<Overflow> overflow_;
};

}  // namespace rowsort::ops
