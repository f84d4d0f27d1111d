// Cuts the cells of many names out of lines of name=value pairs, in one pass over each line.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "format/format.h"
#include "format/log/words.h"

namespace rowsort::format {

using SomePairs = std::array<Pair, 32>;

// The fast twin of take_pair(), for padded text: takes the words that end in the next 64 bytes, or
// else one. Returns how many, which is 0 only at the end.
std::size_t take_pairs(std::string_view& rest, SomePairs& pairs);

class PairCells {
 public:
  // `wanted` must outlive it. If there is an `is_pair`, only those that pass may be asked for.
  explicit PairCells(std::span<const Wanted> wanted, bool (*is_pair)(const Wanted&) = nullptr);

  // Forgets the last batch.
  void start(std::size_t rows) { is_read_.assign(rows, 0); }

  // The value of the first pair with the name of wanted[index], without its quotes; or null data.
  // Programs differ in what they call the time, so "time" and "ts" stand in for each other.
  // `line` is padded, and the same at each call for a row. The cell may be written at `to`.
  std::string_view cell(std::size_t row, std::string_view line, std::size_t index, char*& to);

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Name {
    std::string_view text;
    std::uint64_t head = 0;       // its first eight bytes
    std::uint32_t place = kNone;  // among the distinct names
  };

  struct Column {
    std::uint32_t own;
    std::uint32_t kin;
    bool is_level;
  };

  // The slot that has the padded name, or the empty one where it would be.
  Name& slot_of(std::string_view name);
  std::uint32_t add_name(std::string_view name);
  void read(std::size_t row, std::string_view line);

  std::vector<Name> slots_;
  std::uint32_t names_ = 0;
  std::vector<Column> columns_;
  Buffer<std::uint8_t> is_read_;
  Buffer<std::string_view> values_;  // row by row
  SomePairs pairs_;
};

}  // namespace rowsort::format
