// Where a table's rows lie in its inputs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "scan/plan.h"

namespace rowsort::plan {

// Inputs with no rows at all are left out. The others must outlive it.
struct Layout {
  std::shared_ptr<const format::Format> format;  // the first input's
  std::string first_name;
  io::Encoding encoding;
  std::vector<scan::InputRange> ranges{};
  scan::OwnFormats own_formats{};
  std::uint64_t footer_rows = 0;
  std::optional<std::string> footer_warning{};  // one stands for all the inputs' totals
  std::string next_table{};                     // where an input goes on with another, if one does

  // Detects the format of a table's first input, and adds no range.
  static Layout detect(const io::Input& first, const format::Hints& hints);
  // Throws unless it is the first input, or is stored and written as that is.
  void add(const io::Input& input, bool is_first, const format::Hints& hints);
  // That does this too, unless the input is a stream that has not ended.
  void count_footer(const io::Input& input, const format::Footer& footer);
  void require_one_table() const;

  [[nodiscard]] const format::Format& format_of(const io::Input& input) const {
    return scan::format_of(input, own_formats, *format);
  }
  // Of the tops, and of the footers that are known.
  [[nodiscard]] format::Margins margins(std::uint64_t row_limit) const;
  [[nodiscard]] std::uint64_t data_bytes() const;
  // The rows from `offset` to the end of their input's data.
  [[nodiscard]] format::Extent rows_at(std::uint64_t offset) const;
  // "file:line".
  [[nodiscard]] std::string locate(std::uint64_t offset) const;
};

// Whether the input has anything besides a byte order mark.
bool has_rows(const io::Input& input);

Layout lay_out(const io::Inputs& inputs, const format::Hints& hints);

}  // namespace rowsort::plan
