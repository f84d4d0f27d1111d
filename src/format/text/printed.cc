#include "format/text/printed.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/line_format.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"
#include "values/cursor.h"

namespace rowsort::format {
namespace {

// `text` starts with ESC. The sequences are those of ECMA-48.
std::size_t escape_code_size(std::string_view text) {
  if (text.size() < 2) return text.size();
  if (text[1] == ']') {
    const std::size_t end = text.find_first_of("\a\x1B", 2);
    if (end == std::string_view::npos) return text.size();
    return text[end] == '\a' ? end + 1 : end;  // the other terminator is itself an escape code
  }
  const bool has_parameters = text[1] == '[';
  const char last_inner = has_parameters ? '?' : '/';
  std::size_t size = has_parameters ? 2 : 1;
  while (size < text.size() && text[size] >= ' ' && text[size] <= last_inner) ++size;
  return std::min(size + 1, text.size());
}

std::string without_blanks(std::string_view line) {
  std::string text(line);
  std::erase_if(text, is_blank);
  return text;
}

}  // namespace

std::string_view strip_escape_codes(std::string_view line, char*& scratch) {
  const char* const begin = scratch;
  while (!line.empty()) {
    const std::string_view plain = line.substr(0, line.find(kEscapeCode));
    scratch = std::ranges::copy(plain, scratch).out;
    line.remove_prefix(plain.size());
    line.remove_prefix(escape_code_size(line));
  }
  return {begin, scratch};
}

std::string without_escape_codes(std::string_view line) {
  std::string text(line.size(), ' ');
  char* end = text.data();
  text.resize(strip_escape_codes(line, end).size());
  return text;
}

bool starts_with_colours(const Extent& input) {
  return read_start(input).find("\x1B[") != std::string::npos;
}

void strip_colours(std::span<std::string_view> cells, Bytes& scratch) {
  std::size_t size = 0;
  for (const std::string_view cell : cells) size += cell.size();
  char* next = scratch.room(size + 1);
  for (std::string_view& cell : cells) {
    if (cell.find(kEscapeCode) != std::string_view::npos)
      cell = trim(strip_escape_codes(cell, next));
  }
}

std::size_t count_added_cells(const Extent& input, const Hints& hints) {
  constexpr int kLinesTried = 40;
  std::size_t cells = 0;
  RowCursor line(whole_lines(input, hints), input, hints.row_limit);
  for (int tried = 0; tried < kLinesTried && line.try_next(); ++tried) {
    const std::string_view own = without_added_cells(line.text());
    const std::string_view added = line.text().substr(own.size());
    if (added.empty()) continue;
    const auto tabs = static_cast<std::size_t>(std::ranges::count(added, '\t'));
    // The first such line may have their names.
    const bool fits = cells == 0
                          ? own.find_first_of(" |") != std::string_view::npos
                          : tabs == cells && is_digit(added.back()) &&
                                added.find_first_not_of("\t0123456789") == std::string_view::npos;
    if (!fits) return 0;
    cells = tabs;
  }
  return cells;
}

std::string_view added_cell(std::string_view line, std::size_t index) {
  for (++index; index > 0; --index) {
    line.remove_prefix(std::min(without_added_cells(line).size() + 1, line.size()));
  }
  return trim(without_added_cells(line));
}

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
  if (hints.names == 0 && std::ranges::any_of(header, is_small)) return;
  RowCursor line(lines_ending(head.dialect.row_ends), input.from(head.data_begin), hints.row_limit);
  bool was_blank = false;
  while (line.try_next() && line.begin() - head.data_begin < 256 * kKiB) {
    const std::string_view text = trim(line.text());
    if (std::exchange(was_blank, text.empty()) && first_word(text) == first_word(header) &&
        without_blanks(text) != without_blanks(header)) {
      refuse_second_table(line.locate());
    }
  }
}

}  // namespace rowsort::format
