#include "format/text/line_format.h"

#include <algorithm>
#include <string>

#include "base/fail.h"
#include "format/text/row_cursor.h"
#include "format/text/window.h"

namespace rowsort::format {

std::vector<std::uint64_t> LineFormat::possible_row_starts(const Extent& rows,
                                                           std::uint64_t row_limit) const {
  RowCursor line(lines_ending(head().dialect.row_ends), rows, row_limit);
  if (!line.try_next()) return {};
  return {line.end()};
}

Dialect whole_lines(const Extent& input, const Hints& hints) {
  if (hints.zero_terminated) return lines_ending(RowEnds::kNul);
  std::uint64_t size = 4 * kKiB;
  for (std::uint64_t at = input.begin; at < input.end && at - input.begin <= hints.row_limit;
       at += size, size = 256 * kKiB) {
    // More bytes show whether a CR is alone.
    const std::string text =
        read_some(*input.input, at, std::min(size + kMaxReturns, input.end - at));
    const auto end =
        static_cast<std::size_t>(std::ranges::find_if(text, is_line_end) - text.begin());
    if (end >= std::min<std::uint64_t>(size, text.size())) continue;
    if (feed_size(std::string_view(text).substr(end)) == 0) return kLines;
    break;
  }
  return lines_ending(RowEnds::kFeed);
}

bool has_other_row_ends(const Head& first, const Extent& input, const Hints& hints) {
  return first.dialect.row_ends == RowEnds::kFeed &&
         whole_lines(input, hints).row_ends == RowEnds::kAny;
}

void require_same_row_ends(const Head& first, const Extent& input, const Hints& hints,
                           const std::string& first_name) {
  if (!has_other_row_ends(first, input, hints)) return;
  fail(kInput,
       "{}: its first line ends in CR, but in {} lines end in LF and a CR is data. Inputs that are "
       "sorted together must be alike.",
       input.input->name(), first_name);
}

void refuse_later_top(const Extent& input, std::uint64_t header_begin,
                      const std::string& first_name) {
  fail(kInput,
       "{}: the rows above this line are not those on top of {}, and would be lost. Take them out, "
       "or sort each input by itself; or leave them out with --header-rows, which counts the "
       "header too.",
       locate(*input.input, header_begin), first_name);
}

void keep_on_top(const Extent& input, std::uint64_t rows, std::uint64_t row_limit, Head& head,
                 bool (*is_rule)(const Dialect&, std::string_view)) {
  head.top_rows = 0;
  head.line_end = terminator(head.dialect.row_ends);
  head.data_begin = input.begin;
  for (RowCursor row(head.dialect, input, row_limit); row.try_next(); ++head.top_rows) {
    if (row.begin() == input.begin) head.line_end = row.line_end();
    const bool may_be_rule = is_rule != nullptr && head.top_rows == rows;
    if (head.top_rows >= rows && !(may_be_rule && is_rule(head.dialect, row.text()))) break;
    head.data_begin = row.end();
  }
}

}  // namespace rowsort::format
