#include "format/text/added_cells.h"

#include <algorithm>

#include "format/text/line_format.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

std::size_t count_added_cells(const Extent& input, const Hints& hints) {
  constexpr int kLinesTried = 40;
  std::size_t cells = 0;
  bool fits = true;
  try_rows([&] {
    RowCursor line(whole_lines(input, hints), input, hints.row_limit);
    line.leave_faults_unplaced();
    for (int tried = 0; fits && tried < kLinesTried && line.next(); ++tried) {
      const std::string_view own = without_added_cells(line.text());
      const std::string_view added = line.text().substr(own.size());
      if (added.empty()) continue;
      const auto tabs = static_cast<std::size_t>(std::ranges::count(added, '\t'));
      // The first such line may have their names.
      fits = cells == 0 ? own.find_first_of(" |") != std::string_view::npos
                        : tabs == cells && is_digit(added.back()) &&
                              added.find_first_not_of("\t0123456789") == std::string_view::npos;
      cells = tabs;
    }
  });
  return fits ? cells : 0;
}

std::string_view added_cell(std::string_view line, std::size_t index) {
  for (++index; index > 0; --index) {
    line.remove_prefix(std::min(without_added_cells(line).size() + 1, line.size()));
  }
  return trim(without_added_cells(line));
}

}  // namespace rowsort::format
