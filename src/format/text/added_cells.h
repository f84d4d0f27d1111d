// The numbers that --rank and --count add to text whose own cells no tab separates.
#pragma once

#include <string_view>

#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format {

// How many the first lines have, each after a tab; 0 if their tabs are anything else.
std::size_t count_added_cells(const Extent& input, const Hints& hints);

inline std::string_view without_added_cells(std::string_view line) {
  return line.substr(0, line.find('\t'));
}

// Empty if the line has no such cell.
std::string_view added_cell(std::string_view line, std::size_t index);

}  // namespace rowsort::format
