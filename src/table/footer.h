#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "table/dialect.h"
#include "table/window.h"

namespace rowsort::table {

// The rows that stay at the end.
struct Footer {
  std::uint64_t begin = 0;
  std::uint64_t rows = 0;
  // A row of totals is doubtful, so it brings a warning.
  std::optional<std::uint64_t> total_offset{};
  std::string total_word{};

  bool operator==(const Footer&) const = default;
};

struct FooterSearch {
  Dialect dialect;
  std::size_t width = 0;
  std::optional<std::uint64_t> rows;  // the user's count, which turns detection off
  std::uint64_t row_limit = 0;
};

// Reads only as much of the end of `rows` as it takes to be certain. If the end cannot be read as
// rows there is no footer, and reading the table will give the reason.
Footer find_footer(const Extent& rows, const FooterSearch& search);

}  // namespace rowsort::table
