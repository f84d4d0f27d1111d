#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "table/dialect.h"

namespace rowsort::table {

// The count of leading blanks.
inline std::uint32_t indent_of(std::string_view row) {
  return static_cast<std::uint32_t>(std::ranges::find_if_not(row, is_blank) - row.begin());
}

// How many of the cells that a scanner found in `row` are only its indentation.
inline std::size_t indent_cells(const Dialect& dialect, std::string_view row) {
  if (!dialect.indented || dialect.delimiter != '\t') return 0;
  return std::ranges::count(row.substr(0, indent_of(row)), '\t');
}

}  // namespace rowsort::table
