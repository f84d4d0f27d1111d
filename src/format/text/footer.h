// Finds the rows that stay at the end.
#pragma once

#include <cstdint>
#include <optional>

#include "format/head.h"
#include "format/text/window.h"

namespace rowsort::format {

struct FooterSearch {
  Dialect dialect;
  std::size_t width = 0;              // with none, no row is a total
  std::optional<std::uint64_t> rows;  // the user's count, which turns detection off
  std::uint64_t row_limit = 0;
  bool is_list = false;  // which ends with no statistics, and with a command's total beyond doubt
  unsigned threads = 1;  // that may add up the columns
};

// Reads only as much of the end of `rows` as it takes to be certain. If the end cannot be read as
// rows there is no footer, and reading the table will give the reason.
Footer find_footer(const Extent& rows, const FooterSearch& search);

}  // namespace rowsort::format
