#include "format/delimited/top.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/delimited/first_rows.h"
#include "format/delimited/header.h"
#include "format/text/line_format.h"
#include "format/text/totals.h"

namespace rowsort::format {
namespace {

// The leading # lines of a table that has no header, unless they seem to be rows like the others.
std::uint64_t count_comments(const Extent& input, const Outline& outline, const Hints& hints) {
  const auto data = std::ranges::find_if(outline.rows, &Outline::Row::is_plain);
  const auto is_hashed = [](const Outline::Row& row) { return row.starts_with_hash; };
  const auto last = std::find_if(std::make_reverse_iterator(data), outline.rows.rend(), is_hashed);
  if (last == outline.rows.rend()) return 0;
  if (hints.header_rows && std::any_of(data, outline.rows.end(), is_hashed)) return 0;

  const FirstRows first(outline.dialect, input, hints, data->begin);
  const std::string_view text = trim(first.text());
  const bool is_prose = text.size() < 2 || text.find_first_of(" \t#!", 1) == 1;
  const bool is_row =
      outline.rows[0].width == Widths(outline.rows).usual() && !is_prose && !first.has_misfit();
  return is_row ? 0 : static_cast<std::uint64_t>(outline.rows.rend() - last);
}

void keep_through(const Extent& input, std::uint64_t rows, const Hints& hints, Head& head) {
  if (rows == 0 && declared_delimiter(input)) rows = 1;
  keep_on_top(input, rows, hints.row_limit, head,
              head.header && !hints.header_rows ? is_rule : nullptr);
}

void keep_sub_headings(const Extent& input, const Hints& hints, Head& head) {
  constexpr std::size_t kMaxSubHeadings = 3;
  const std::uint64_t begin = head.data_begin;
  while (head.sub_headings.size() < kMaxSubHeadings) {
    const FirstRows next(head.dialect, {input.input, head.data_begin, input.end}, hints);
    if (!next.is_sub_heading()) break;
    head.sub_headings.push_back(next.text());
    head.data_begin = next.end();
    ++head.top_rows;
  }
  if (head.sub_headings.empty()) return;
  head.doubts.push_back(
      {begin, fmt::format("{} is taken for units or sub-headings, and stays on top. Use "
                          "--header-rows {} to sort it, or --header-rows {} to confirm.",
                          in_quotes(head.sub_headings[0]), head.top_rows - head.sub_headings.size(),
                          head.top_rows)});
}

// Statistics offices put the total first.
void keep_leading_total(const Extent& input, const Hints& hints, Head& head) {
  const Extent rows{input.input, head.data_begin, input.end};
  try_rows([&] {
    if (!starts_with_total(head.dialect, rows, hints.row_limit)) return;
    const FirstRows total(head.dialect, rows, hints);
    head.sub_headings.push_back(total.text());
    head.data_begin = total.end();
    ++head.top_rows;
    head.doubts.push_back(
        {rows.begin, fmt::format("{} is taken for a total, and stays on top. Use --header-rows {} "
                                 "to sort it, or --header-rows {} to confirm.",
                                 in_quotes(total.text()), head.top_rows - 1, head.top_rows)});
  });
}

// How many rows stay on top of a table with no header.
std::uint64_t count_titles(const Extent& input, const Outline& outline, const Hints& hints) {
  if (hints.header_rows) return count_comments(input, outline, hints);
  constexpr std::size_t kMaxJudged = 16;
  const Dialect& dialect = outline.dialect;
  const std::size_t width = Widths(outline.rows).usual();
  const auto first = find_header(dialect, input, width, hints);
  if (!first || !first->is_complete) return 0;
  const std::size_t rows = std::min(first->row, outline.rows.size());
  const std::span above = std::span(outline.rows).first(rows);
  if (std::ranges::any_of(above, &Outline::Row::starts_with_hash) &&
      std::ranges::none_of(above, &Outline::Row::is_plain)) {
    return count_comments(input, outline, hints) > 0 ? first->row : 0;
  }
  // A row may fill only one cell. Among words, that is what it does unless it misfits.
  for (std::size_t row = 0, judged = 0; row < rows && judged < kMaxJudged; ++row) {
    if (!outline.rows[row].is_plain) continue;
    ++judged;
    const FirstRows title(dialect, {input.input, outline.rows[row].begin, input.end}, hints,
                          first->begin);
    const bool is_title = dialect.has_delimiter()
                              ? !title.is_data()
                              : title.has_misfit() || is_block_count(title.text(), width);
    if (!is_title) return row;
  }
  return first->row;
}

}  // namespace

void find_top(const Extent& input, const Outline& outline, const Hints& hints, Head& head) {
  std::uint64_t rows = hints.header_rows.value_or(head.header ? head.header->row + 1 : 0);
  if (rows == 0) rows = count_titles(input, outline, hints);
  head.keeps_later_tops = !head.header && !hints.header_rows;
  head.doubts_late_comments = hints.header_rows == 0 && rows > 0;
  keep_through(input, rows, hints, head);
  if (head.header && head.header->is_complete && !hints.header_rows && !hints.indented) {
    keep_sub_headings(input, hints, head);
    if (hints.names > 0) keep_leading_total(input, hints, head);
  }
}

std::uint64_t find_later_top(const Extent& input, const std::optional<Header>& header,
                             const Hints& hints, const Head& first) {
  Head later;
  later.dialect = first.dialect;
  later.header = header;
  std::uint64_t rows = hints.header_rows.value_or(header ? header->row + 1 : 0);
  if (!first.header && first.top_rows > 0 && rows == 0) {
    rows = count_titles(input, outline_rows(first.dialect, input, hints.row_limit, kRowsCompared),
                        hints);
  }
  keep_through(input, rows, hints, later);
  for (const std::string& sub_heading : first.sub_headings) {
    const FirstRows next(first.dialect, {input.input, later.data_begin, input.end}, hints);
    if (next.text() == sub_heading) later.data_begin = next.end();
  }
  return later.data_begin;
}

}  // namespace rowsort::format
