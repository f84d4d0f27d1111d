// Reads rows one at a time, for detection and other work that is not on the fast path, and outlines
// the first of them.
#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "format/text/dialect.h"
#include "format/text/scanner.h"
#include "format/text/window.h"

namespace rowsort::format {

class RowCursor {
 public:
  RowCursor(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit);

  // Before the first next(): reads the extent as if its first byte opened a quoted cell.
  void start_in_quotes() { starts_in_quotes_ = true; }
  // For a caller who will not show a fault: spares the reading that finds its line.
  void leave_faults_unplaced() { places_faults_ = false; }

  // Moves to the next row, or returns false at the end. Throws as Window does.
  bool next();
  // The same, but a row that cannot be read is an end too. It is reported when the data is read.
  bool try_next();

  [[nodiscard]] std::uint64_t begin() const { return window_.offset(batch_.begin(row_)); }
  [[nodiscard]] std::uint64_t end() const { return window_.offset(batch_.begin(row_ + 1)); }
  // "file:line".
  [[nodiscard]] std::string locate() const { return window_.locate(batch_.begin(row_)); }
  // Views are padded, and last until next().
  [[nodiscard]] std::string_view text() const { return batch_.row(row_); }
  [[nodiscard]] std::string_view line_end() const;
  [[nodiscard]] std::size_t width() const { return batch_.width(row_); }
  [[nodiscard]] std::string_view raw_cell(std::size_t column) const {
    return batch_.cell(row_, column);
  }
  // Unquoted and trimmed. It lasts until the next call.
  std::string_view cell(std::size_t column);
  // How many cells are not empty, counting no further than `enough`.
  std::size_t filled(std::size_t enough = kMaxColumns);

 private:
  void scan_from(std::uint32_t index);

  Dialect dialect_;
  Extent extent_;
  std::uint64_t row_limit_;
  std::uint64_t window_size_ = 4 * kKiB;
  bool starts_in_quotes_ = false;
  bool places_faults_ = true;
  bool started_ = false;
  bool is_over_ = false;
  Window window_;
  RowBatch batch_;
  std::size_t row_ = 0;
  Bytes scratch_;
};

struct RowShape {
  std::uint64_t begin = 0;
  std::uint32_t width = 0;
  bool is_plain = false;  // not blank, nor one of the # lines at the top
  bool ends_empty = false;
  bool starts_with_hash = false;
};

// The widths of the plain rows.
class Widths {
 public:
  explicit Widths(std::span<const RowShape> rows);

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] std::size_t count(std::size_t width) const {
    return counts_.contains(width) ? counts_.at(width) : 0;
  }
  // The most frequent width from `least` up, the wider on a tie; 0 if there is none.
  [[nodiscard]] std::size_t usual(std::size_t least = 1) const;
  [[nodiscard]] std::size_t widest() const { return counts_.empty() ? 0 : counts_.rbegin()->first; }
  [[nodiscard]] bool most_have(std::size_t width) const { return 2 * count(width) > rows_; }
  [[nodiscard]] bool are_most_divided() const { return 2 * count(1) < rows_; }
  // Those with the usual width among the divided ones.
  [[nodiscard]] std::size_t even_rows() const { return count(usual(2)); }

 private:
  std::map<std::size_t, std::size_t> counts_;
  std::size_t rows_ = 0;
};

// The shape of a table's first rows under one dialect.
struct Outline {
  Dialect dialect;
  std::vector<RowShape> rows{};
  Widths widths{rows};
  std::uint64_t bytes = 0;
  std::exception_ptr error{};  // why the next row could not be read
  bool is_too_wide = false;    // that is why

  [[nodiscard]] std::uint64_t mean_row_bytes() const {
    return rows.empty() ? 1 : bytes / rows.size();
  }
};

// Drops a tentative quote that these rows show to be ill formed.
Outline outline_rows(const Dialect& dialect, const Extent& extent, std::uint64_t row_limit,
                     std::size_t max_rows);

}  // namespace rowsort::format
