// Where the packed rows of a stream wait: in memory while they fit, and then in a temporary file.
// They are read more than once, since the driver samples before it scans.
#pragma once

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
      : bytes_(memory - memory / 128, temp_dir), index_(memory / 128, temp_dir) {}

  // Whole rows.
  void append(std::string_view rows);
  // Frees them, and keeps only end().
  void clear();

  [[nodiscard]] Place end() const { return end_; }
  // Of the first row that starts at `offset` or after it, or else end().
  [[nodiscard]] Place find(std::uint64_t offset) const;
  [[nodiscard]] const io::Spool& bytes() const { return bytes_; }
  [[nodiscard]] std::uint64_t resident_bytes() const {
    return bytes_.resident_bytes() + index_.resident_bytes();
  }

 private:
  io::Spool bytes_;
  io::Spool index_;  // find() for the start of each page
  Buffer<Place> new_places_;
  Place end_;
};

}  // namespace rowsort::arrow
