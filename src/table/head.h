// Everything that the first rows say about a table.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/input.h"
#include "table/dialect.h"
#include "table/header.h"
#include "table/hints.h"

namespace rowsort::table {

struct Head {
  Dialect dialect;
  std::string line_end = "\n";  // the first row's
  std::optional<Header> header;
  // One for each column that has a name. Under R's short header, the first is empty.
  std::vector<std::string> names;
  std::size_t width = 0;    // a row with another is ragged
  std::size_t columns = 0;  // as many as the header or most rows have
  std::size_t widest = 0;
  std::uint64_t top_rows = 0;
  std::uint64_t data_begin = 0;
  std::uint64_t mean_row_bytes = 1;
  // The header has fewer cells than most rows.
  bool header_is_narrow = false;
};

// The input must have more than a byte order mark.
Head find_head(const io::Input& input, const Hints& hints);

// The head of a later input of the same table. Throws if it differs from `first`.
Head find_matching_head(const io::Input& input, const Hints& hints, const Head& first,
                        const std::string& first_name);

}  // namespace rowsort::table
