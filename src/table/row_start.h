#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "table/dialect.h"
#include "table/scanner.h"

namespace rowsort::table {

// The first index from `from` on, which must be at least 1, that follows a line end; or the size.
std::uint32_t next_line_start(std::string_view text, std::uint32_t from);

// Guesses where the first row starts in padded `text`, after its first byte, with no knowledge of
// what came before. In an indented table it looks for a root: a row indented by at most
// `root_indent`. The guess must be confirmed, since a line end may lie inside quotes.
std::uint32_t guess_row_start(const Dialect& dialect, std::string_view text, std::size_t width,
                              std::uint32_t root_indent, RowBatch& scratch);

}  // namespace rowsort::table
