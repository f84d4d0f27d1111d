// Where the packed rows of a stream wait: in memory while they fit, and then in a temporary file.
// They are read more than once, since the driver samples before it scans.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/input/spool.h"

namespace rowsort::arrow {

// One thread appends. After that, any may read.
class PackedRows {
 public:
  struct Place {
    std::uint64_t offset = 0;
    std::uint64_t row = 0;
  };

  PackedRows(std::uint64_t memory, const std::string& temp_dir)
      : memory_(memory - memory / 128), bytes_(memory_, temp_dir), index_(memory / 128, temp_dir) {}

  // Whole rows.
  void append(std::string_view rows);
  // On any thread: may free the rows that start before `offset`.
  void discard_before(std::uint64_t offset);
  // Frees them. Any that follow start at offset 0, and their numbers go on.
  void clear();

  // Whether so many more bytes would move them to the file, or they are there.
  [[nodiscard]] bool would_overflow(std::uint64_t bytes) const {
    return end_.offset + bytes > memory_;
  }
  [[nodiscard]] std::uint64_t mean_row_bytes() const {
    return end_.offset / std::max<std::uint64_t>(end_.row - cleared_rows_, 1) + 1;
  }
  [[nodiscard]] Place end() const { return end_; }
  // Of the first row that starts at `offset` or after it, or else end().
  [[nodiscard]] Place find(std::uint64_t offset) const;
  [[nodiscard]] const io::Spool& bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t resident_bytes() const {
    return bytes_.resident_bytes() + index_.resident_bytes();
  }

 private:
  std::uint64_t memory_;
  io::Spool bytes_;
  io::Spool index_;  // find() for the start of each page
  Buffer<Place> new_places_;
  Place end_;
  std::uint64_t cleared_rows_ = 0;
  std::atomic<std::uint64_t> discarded_ = 0;
};

}  // namespace rowsort::arrow
