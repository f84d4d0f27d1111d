#include "format/lines/list.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "format/delimited/header.h"
#include "format/lines/line_values.h"
#include "format/text/colours.h"
#include "format/text/line_format.h"
#include "format/text/outline.h"

namespace rowsort::format {
namespace {

Head lines_head(const Extent& input, const Hints& hints, const Outline& outline,
                std::uint64_t top_rows) {
  Head head;
  head.dialect = outline.dialect;
  head.columns = head.widest = head.width = 1;
  head.has_missing_cells = false;
  head.mean_row_bytes = outline.mean_row_bytes();
  keep_on_top(input, top_rows, hints.row_limit, head);
  return head;
}

// The total of ls -l.
bool starts_with_block_count(const FirstRows& lines) {
  if (lines.lines_below().empty()) return false;
  std::vector<std::string_view> words;
  split_at_blanks(lines.lines_below()[0], words);
  return is_block_count(lines.text(), words.size()) &&
         words[0].find_first_not_of("-bcdlpsrwxStT.+@") == std::string_view::npos;
}

}  // namespace

void propose_list(const Extent& input, const Hints& hints, std::size_t max_rows, Candidates& all) {
  const Dialect dialect = whole_lines(input, hints);
  const auto outline = [dialect, input, &hints, max_rows] {
    return outline_rows(dialect, input, hints.row_limit, max_rows);
  };
  if (!hints.format.empty()) {
    return all.push_back({"lines", "", {}, [input, &hints, outline] {
                            return lines_head(input, hints, outline(),
                                              hints.header_rows.value_or(0));
                          }});
  }
  if (hints.has_dialect()) return;
  Candidate list{"a list", "--format lines"};
  list.evidence.has_keys =
      hints.names == 0 && !hints.needs_columns && hints.header_rows.value_or(0) == 0;
  std::uint64_t top_rows = 0;
  std::size_t leading_words = 0;
  bool is_numbered = false;
  if (list.evidence.has_keys) {
    // Comments above values misfit them, as a header would.
    const Outline start = outline_rows(dialect, input, hints.row_limit, kRowsCompared);
    const auto row = std::ranges::find_if(start.rows, &Outline::Row::is_plain);
    const FirstRows lines(
        dialect, {input.input, row == start.rows.end() ? input.begin : row->begin, input.end},
        hints);
    const bool has_values = are_single_values(lines);
    if (!has_values && !hints.has_keys()) leading_words = count_leading_words(lines, hints);
    // A month is one word, also where it starts a date.
    list.evidence.is_one_value = (has_values || leading_words > 0) && hints.first_type != "month";
    is_numbered = are_numbered_in_brackets(lines);
    if (has_values &&
        std::any_of(start.rows.begin(), row, std::mem_fn(&Outline::Row::starts_with_hash)) &&
        std::none_of(row, start.rows.end(), std::mem_fn(&Outline::Row::starts_with_hash))) {
      top_rows = static_cast<std::uint64_t>(row - start.rows.begin());
    }
    if (row == start.rows.begin() && starts_with_block_count(lines)) top_rows = 1;
  }
  list.head = [input, &hints, outline, top_rows, leading_words, is_numbered] {
    Head head = lines_head(input, hints, outline(), top_rows);
    head.is_list = true;
    head.has_missing_cells = true;
    head.has_colours = starts_with_colours(input);
    head.leading_words = leading_words;
    if (leading_words > 0) head.columns = head.widest = 2;
    if (is_numbered) head.types[""] = "alpha";
    head.evidence = "it shows no sign of a table";
    return head;
  };
  all.push_back(std::move(list));
}

}  // namespace rowsort::format
