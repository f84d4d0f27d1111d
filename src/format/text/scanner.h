// Finds rows and cells in text. No I/O happens here.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "base/text.h"
#include "format/text/dialect.h"

namespace rowsort::format {

// Whole rows, as offsets into `text`. A mark is the byte that ends a cell: a delimiter, or the last
// byte of a line end. marks[0] is one before the first row.
struct RowBatch {
  const char* text = nullptr;
  Buffer<std::uint32_t> marks;
  // Row i's cells end at the marks after row_marks[i], up to and including row_marks[i + 1].
  Buffer<std::uint32_t> row_marks;
  // False proves that no quoted cell holds a line end or has more after its closing quote.
  bool odd_quotes = false;
  bool quotes_run_on = false;  // the same, for the second of those alone
  // The row after the last has more than kMaxColumns cells.
  bool too_wide = false;

  [[nodiscard]] std::size_t size() const { return row_marks.size() - 1; }
  // Valid up to size(), which gives the end of the last row.
  [[nodiscard]] std::uint32_t begin(std::size_t row) const { return marks[row_marks[row]] + 1; }
  [[nodiscard]] std::uint32_t end() const { return begin(size()); }
  [[nodiscard]] std::uint32_t width(std::size_t row) const {
    return row_marks[row + 1] - row_marks[row];
  }
  // Without its line end.
  [[nodiscard]] std::string_view row(std::size_t row) const {
    return between(row_marks[row], row_marks[row + 1]);
  }
  // As it stands in the text, with any blanks and quotes. `column` must be below width(row).
  [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const {
    return between(row_marks[row] + column, row_marks[row] + column + 1);
  }
  [[nodiscard]] std::string_view between(std::size_t first_mark, std::size_t last_mark) const {
    const std::uint32_t from = marks[first_mark] + 1;
    const std::uint32_t to = marks[last_mark];
    const std::string_view cells(text + from, to - from);
    return text[to] == '\n' ? without_returns(cells) : cells;
  }
};

struct ScanRange {
  std::string_view text;    // padded; a CR at its very end is a lone one
  std::uint32_t begin = 0;  // the start of a row
  std::uint32_t stop = 0;   // rows that start here or later are left out
  std::uint32_t max_rows = 0;
  std::size_t max_marks = 6000;  // a batch is also full at about this many
};

// Fills `batch` with the first rows of the range: few enough to stay in the cache, and none only if
// the first has no line end or is too wide.
void scan(const Dialect& dialect, const ScanRange& range, RowBatch& batch);

// The plain twin of scan(), a byte at a time. It may stop at another row.
void scan_plainly(const Dialect& dialect, const ScanRange& range, RowBatch& batch);

// Where the quote opens that is still open at the end of `text`, which starts a row.
std::optional<std::size_t> find_open_quote(const Dialect& dialect, std::string_view text);

// The first index from `from` on, which must be at least 1, that follows a line end; or the size.
std::uint32_t next_line_start(std::string_view text, std::uint32_t from, RowEnds ends);

// The count of leading blanks.
inline std::uint32_t indent_of(std::string_view row) {
  return static_cast<std::uint32_t>(std::ranges::find_if_not(row, is_blank) - row.begin());
}

namespace scanning {

// Whether text[at] is the first byte of a line end.
inline bool starts_line_end(RowEnds ends, std::string_view text, std::size_t at) {
  return ends_row(ends, text[at]) || (ends == RowEnds::kFeed && feed_size(text.substr(at)) > 0);
}

inline bool starts_word(RowEnds ends, std::string_view text, std::size_t at) {
  return !is_blank(text[at]) && !starts_line_end(ends, text, at);
}

void start(const ScanRange& range, RowBatch& batch);
// Drops the rows that the range leaves out, and notes a row that is too wide.
void finish(const Dialect& dialect, const ScanRange& range, RowBatch& batch);

}  // namespace scanning

}  // namespace rowsort::format
