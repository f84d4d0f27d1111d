// Finds the header under a given dialect.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/hints.h"
#include "table/outline.h"

namespace rowsort::table {

struct Header {
  std::size_t row = 0;  // from 0
  std::uint64_t begin = 0;
  std::string text;                // without its line end
  std::vector<std::string> names;  // trimmed UTF-8
  std::size_t filled = 0;
  // How many of the wanted names it holds. It is the real header only if `is_complete`.
  std::size_t names_found = 0;
  bool is_complete = false;
  bool has_content_above = false;
  // A row above it, and not a # line, that fills as many cells.
  std::optional<std::uint64_t> rival;
};

// The header, or failing that the row most like one, for the sake of a good message. Empty if
// there is to be no header, or there are no rows. `table_width` decides what is a title.
std::optional<Header> find_header(const Dialect& dialect, const Extent& extent,
                                  std::size_t table_width, const Hints& hints);

// The delimiter that a first row such as `sep=;` declares.
std::optional<char> declared_delimiter(const Extent& extent);

// Whether `row` is a line such as `|---|---|`.
bool is_rule(const Dialect& dialect, std::string_view row);

}  // namespace rowsort::table
