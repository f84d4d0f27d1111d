// What the formats share whose rows the scanner finds, under the head's dialect.
#pragma once

#include "format/format.h"

namespace rowsort::format {

class LineFormat : public Format {
 public:
  using Format::Format;

  std::uint32_t guess_row_start(std::string_view text, RowBatch& /*scratch*/) const override {
    return next_line_start(text, 1, head().dialect.row_ends);
  }
  [[nodiscard]] std::vector<std::uint64_t> possible_row_starts(
      const Extent& rows, std::uint64_t row_limit) const override;
  void split(const Window& window, const ScanRange& range, RowBatch& batch) const override {
    window.scan(head().dialect, range, batch);
  }
  void refuse_row(const Window& window, std::uint32_t index,
                  std::uint64_t row_limit) const override {
    window.refuse_row(head().dialect, index, row_limit);
  }
};

// The dialect of a format whose rows are whole lines. They end with NUL if the hints say so. Else a
// lone CR is data, unless one ends the first row.
Dialect whole_lines(const Extent& input, const Hints& hints);

// Whether a later input's lines end in CR, which is data in the first; and to throw if so.
bool has_other_row_ends(const Head& first, const Extent& input, const Hints& hints);
void require_same_row_ends(const Head& first, const Extent& input, const Hints& hints,
                           const std::string& first_name);

// Throws: a later input has more above `header_begin` than the first has, and that would be
// dropped.
[[noreturn]] void refuse_later_top(const Extent& input, std::uint64_t header_begin,
                                   const std::string& first_name);

// Keeps the first `rows` rows on top, and then one more if `is_rule` says so. Sets the line end.
void keep_on_top(const Extent& input, std::uint64_t rows, std::uint64_t row_limit, Head& head,
                 bool (*is_rule)(const Dialect&, std::string_view row) = nullptr);

}  // namespace rowsort::format
