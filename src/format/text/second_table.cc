#include "format/text/second_table.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

std::string without_blanks(std::string_view line) {
  std::string text(line);
  std::erase_if(text, is_blank);
  return text;
}

}  // namespace

void refuse_second_table(const std::string& place) {
  throw BadRow(kInput,
               place +
                   ": this line is no row of the table. If a second table starts here, sort "
                   "each by itself; if a cell holds a line break, export the table as CSV.");
}

void look_for_second_table(const Extent& input, const Hints& hints, const Head& head) {
  if (!head.header || !head.header->is_complete || hints.header_rows) return;
  const std::string_view header = head.header->text;
  // Two paragraphs may start with the same word too.
  if (hints.names == 0 &&
      std::ranges::any_of(header, [](char c) { return c >= 'a' && c <= 'z'; })) {
    return;
  }
  std::string place;
  try_rows([&] {
    RowCursor line(lines_ending(head.dialect.row_ends), {input.input, head.data_begin, input.end},
                   hints.row_limit);
    line.leave_faults_unplaced();
    bool was_blank = false;
    while (place.empty() && line.next() && line.begin() - head.data_begin < 256 * kKiB) {
      const std::string_view text = trim(line.text());
      if (std::exchange(was_blank, text.empty()) && first_word(text) == first_word(header) &&
          without_blanks(text) != without_blanks(header)) {
        place = line.locate();
      }
    }
  });
  if (!place.empty()) refuse_second_table(place);
}

}  // namespace rowsort::format
