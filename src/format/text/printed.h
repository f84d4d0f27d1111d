// What commands print besides cells: the escape codes by which a terminal shows colours and
// hyperlinks, the numbers that --rank and --count add, and further tables.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "format/head.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format {

inline constexpr char kEscapeCode = '\x1B';

// Copies `line` to `scratch` without escape codes, and moves `scratch` past the copy.
std::string_view strip_escape_codes(std::string_view line, char*& scratch);

std::string without_escape_codes(std::string_view line);

// Whether an input has any near its start.
bool starts_with_colours(const Extent& input);

// Takes the codes off cells, and trims those again. The new cells are padded, and lie in `scratch`.
void strip_colours(std::span<std::string_view> cells, Bytes& scratch);

// In text whose own cells no tab separates: how many numbers have been added to the first lines,
// each after a tab; 0 if their tabs are anything else.
std::size_t count_added_cells(const Extent& input, const Hints& hints);

inline std::string_view without_added_cells(std::string_view line) {
  return line.substr(0, line.find('\t'));
}

// Empty if the line has no such cell.
std::string_view added_cell(std::string_view line, std::size_t index);

// Throws BadRow, since the rows of two tables must not be mixed.
[[noreturn]] void refuse_second_table(const std::string& place);

// Does so if, in the first rows, a blank line is followed by another header that starts with the
// same name, as in the output of kubectl get all.
void look_for_second_table(const Extent& input, const Hints& hints, const Head& head);

}  // namespace rowsort::format
