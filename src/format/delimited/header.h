// Finds the header under a given dialect.
#pragma once

#include <optional>

#include "format/head.h"
#include "format/hints.h"
#include "format/text/outline.h"

namespace rowsort::format {

// The header, or failing that the row most like one, for the sake of a good message. Empty if
// there is to be no header, or there are no rows. `table_width` decides what is a title.
std::optional<Header> find_header(const Dialect& dialect, const Extent& extent,
                                  std::size_t table_width, const Hints& hints);

// The delimiter that a first row such as `sep=;` declares.
std::optional<char> declared_delimiter(const Extent& extent);

// Whether two of its words are more than one blank apart.
inline bool is_padded_line(std::string_view line) {
  return trim(line).find("  ") != std::string_view::npos;
}

// The "total 48" that ls -s starts with, or ls -l in any language, above rows of `table_width`
// words.
bool is_block_count(std::string_view line, std::size_t table_width);

// Whether `row` is a line such as `|---|---|`.
bool is_rule(const Dialect& dialect, std::string_view row);

}  // namespace rowsort::format
