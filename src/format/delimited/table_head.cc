#include "format/delimited/table_head.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "format/delimited/first_rows.h"
#include "format/delimited/header.h"
#include "format/delimited/reading.h"
#include "format/text/line_format.h"
#include "format/text/printed.h"
#include "format/text/totals.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

// The leading # lines of a table that has no header, unless they seem to be rows like the others.
std::uint64_t count_comments(const Extent& input, const Outline& outline, const Hints& hints) {
  const auto data = std::ranges::find_if(outline.rows, &RowShape::is_plain);
  const auto is_hashed = [](const RowShape& row) { return row.starts_with_hash; };
  const auto last = std::find_if(std::make_reverse_iterator(data), outline.rows.rend(), is_hashed);
  if (last == outline.rows.rend()) return 0;
  if (hints.header_rows && std::any_of(data, outline.rows.end(), is_hashed)) return 0;

  const FirstRows first(outline.dialect, input, hints, data->begin);
  const std::string_view text = trim(first.text());
  const bool is_prose = text.size() < 2 || text.find_first_of(" \t#!", 1) == 1;
  const bool is_row =
      outline.rows[0].width == outline.widths.usual() && !is_prose && !first.has_misfit();
  return is_row ? 0 : static_cast<std::uint64_t>(outline.rows.rend() - last);
}

void keep_through(const Extent& input, std::uint64_t rows, const Hints& hints, Head& head) {
  if (rows == 0 && declared_delimiter(input)) rows = 1;
  keep_on_top(input, rows, hints.row_limit, head,
              head.header && !hints.header_rows ? is_rule : nullptr);
}

// Keeps up to `most` more rows on top while `is_one` holds of them, and warns of the first.
template <class Test>
void keep_below_header(const Extent& input, const Hints& hints, std::string_view what,
                       std::size_t most, Test is_one, Head& head) {
  std::vector<std::string>& kept = std::get<TableFacts>(head.facts).sub_headings;
  const std::uint64_t begin = head.data_begin;
  std::size_t count = 0;
  for (; count < most && is_one(input.from(head.data_begin)); ++count) {
    const FirstRows next(head.dialect, input.from(head.data_begin), hints);
    kept.push_back(next.text());
    head.data_begin = next.end();
  }
  if (count == 0) return;
  head.doubts.push_back(
      {begin, fmt::format("{} is taken for {}, and stays on top. Use --header-rows {} to sort it, "
                          "or --header-rows {} to confirm.",
                          in_quotes(kept[kept.size() - count]), what, head.top_rows,
                          head.top_rows + count)});
  head.top_rows += count;
}

// How many rows stay on top of a table with no header.
std::uint64_t count_titles(const Extent& input, const Outline& outline, const Hints& hints) {
  if (hints.header_rows) return count_comments(input, outline, hints);
  constexpr std::size_t kMaxJudged = 16;
  const Dialect& dialect = outline.dialect;
  const std::size_t width = outline.widths.usual();
  const auto first = find_header(dialect, input, width, hints);
  if (!first || !first->is_complete) return 0;
  const std::size_t rows = std::min(first->row, outline.rows.size());
  const std::span above = std::span(outline.rows).first(rows);
  if (std::ranges::any_of(above, &RowShape::starts_with_hash) &&
      std::ranges::none_of(above, &RowShape::is_plain)) {
    return count_comments(input, outline, hints) > 0 ? first->row : 0;
  }
  // A row may fill only one cell. Among words, that is what it does unless it misfits.
  for (std::size_t row = 0, judged = 0; row < rows && judged < kMaxJudged; ++row) {
    if (!outline.rows[row].is_plain) continue;
    ++judged;
    const FirstRows title(dialect, input.from(outline.rows[row].begin), hints, first->begin);
    const bool is_title = dialect.has_delimiter()
                              ? !title.is_data()
                              : title.has_misfit() || is_block_count(title.text(), width);
    if (!is_title) return row;
  }
  return first->row;
}

// Titles, comments, the header and its units. `head` has its dialect, and any header.
void find_table_top(const Extent& input, const Outline& outline, const Hints& hints, Head& head,
                    TableFacts& facts) {
  std::uint64_t rows = hints.header_rows.value_or(head.header ? head.header->row + 1 : 0);
  if (rows == 0) rows = count_titles(input, outline, hints);
  facts.keeps_later_tops = !head.header && !hints.header_rows;
  facts.doubts_late_comments = hints.header_rows == 0 && rows > 0;
  keep_through(input, rows, hints, head);
  if (!head.header || !head.header->is_complete || hints.header_rows || hints.indented) return;

  constexpr std::size_t kMaxSubHeadings = 3;
  const auto is_sub_heading = [&](const Extent& rest) {
    return FirstRows(head.dialect, rest, hints).is_sub_heading();
  };
  keep_below_header(input, hints, "units or sub-headings", kMaxSubHeadings, is_sub_heading, head);
  // Statistics offices put the total first.
  const auto is_total = [&](const Extent& rest) {
    return starts_with_total(head.dialect, rest, hints.row_limit);
  };
  if (hints.names > 0)
    try_rows([&] { keep_below_header(input, hints, "a total", 1, is_total, head); });
}

// The top of a later input. `later` has its dialect, and its header if the first input has one.
void find_later_top(const Extent& input, const Hints& hints, const Head& first, Head& later) {
  std::uint64_t rows = hints.header_rows.value_or(later.header ? later.header->row + 1 : 0);
  if (!first.header && first.top_rows > 0 && rows == 0) {
    rows = count_titles(input, outline_rows(later.dialect, input, hints.row_limit, kRowsCompared),
                        hints);
  }
  keep_through(input, rows, hints, later);
  for (const std::string& sub_heading : std::get<TableFacts>(first.facts).sub_headings) {
    const FirstRows next(later.dialect, input.from(later.data_begin), hints);
    if (next.text() == sub_heading) later.data_begin = next.end();
  }
}

// R's write.table leaves out the name of the first column.
bool lacks_first_name(const Head& head, const Header& header, const Widths& widths) {
  const std::size_t names = header.names.size();
  if (head.dialect.splits_at_blanks && !trim(header.text).starts_with('"')) return false;
  return names >= 2 && widths.most_have(names + 1) &&
         10 * widths.count(names) <= widths.count(names + 1);
}

void resolve_widths(std::span<const RowShape> rows, const Hints& hints, Head& head,
                    TableFacts& facts) {
  const Widths widths(rows);
  const std::size_t usual = std::max<std::size_t>(widths.usual(), 1);
  facts.width = head.columns = usual;
  head.widest = std::max(usual, widths.widest());
  if (!head.header) return;

  head.names = head.header->names;
  const std::size_t names = head.names.size();
  const bool always_ends_empty = std::ranges::all_of(
      rows, [&](const RowShape& row) { return row.width != usual || row.ends_empty; });
  const bool has_spare_delimiter =
      usual > names ? always_ends_empty
                    : std::all_of(head.names.begin() + static_cast<std::ptrdiff_t>(usual),
                                  head.names.end(), [](const auto& name) { return name.empty(); });
  const bool is_narrow = usual > names && widths.most_have(usual) && !always_ends_empty;
  if (!always_ends_empty && lacks_first_name(head, *head.header, widths)) {
    head.names.insert(head.names.begin(), "");
  } else if (head.dialect.splits_at_blanks) {
    facts.width = head.columns = names;
  } else if (!has_spare_delimiter && !(is_narrow && hints.names == 0)) {
    facts.width = names;
  }
  head.columns = std::max(head.columns, head.names.size());
  head.widest = std::max(head.widest, head.columns);
  if (usual > names && always_ends_empty && hints.names > 0 && !hints.header_rows) {
    head.doubts.push_back(
        {head.header->begin,
         fmt::format(
             "the header has {}, but the rows have {}, the last always empty. The names are "
             "taken to start at the first column. Use --header-rows {} to confirm, or give "
             "the keys as positions.",
             counted(names, "name"), counted(usual, "cell"), head.top_rows)});
  }
  if (is_narrow && head.dialect.has_delimiter()) {
    head.header->sign_of_data = "it has fewer cells than the rows below it";
  }
}

std::string difference(const Header& header, const Header& first, const std::string& first_name) {
  const auto [ours, theirs] = std::ranges::mismatch(header.names, first.names);
  const auto shown = [](auto name, const Header& in) {
    return name == in.names.end() ? "absent" : in_quotes(*name);
  };
  return fmt::format("column {} is {} here, but {} in {}", ours - header.names.begin() + 1,
                     shown(ours, header), shown(theirs, first), first_name);
}

bool divides_alike(const Extent& input, const Hints& hints, const Head& first) {
  const auto outline = [&](const Dialect& dialect) {
    return outline_rows(dialect, input, hints.row_limit, kRowsCompared);
  };
  const std::size_t usual = outline(first.dialect).widths.usual();
  if (usual == 0 || hints.delimiter ||
      (usual == std::get<TableFacts>(first.facts).width && usual > 1))
    return true;
  std::string own = delimiters_in(input);
  std::erase_if(own, [&](char delimiter) {
    return !count_votes(outline(usual_dialect(delimiter, hints)), input, hints).divides_most;
  });
  if (!first.dialect.has_delimiter()) return own.empty() || first.is_list;
  return own.find(first.dialect.delimiter) != std::string::npos;
}

void refuse_later_header(const Extent& rows, const Hints& hints, const Head& own,
                         const std::string& first_name) {
  if (hints.header_rows || !own.dialect.has_delimiter()) return;
  const FirstRows first(own.dialect, rows, hints);
  // One cell that misfits may be a slip.
  if (first.count(Fit::kValue) > 0 || !find_header_sign(first).is_sure()) return;
  fail(kInput,
       "{}: {} looks like a header, but {} has none, so their columns cannot be matched. Give each "
       "input a header, or use -H if this is data.",
       locate(*rows.input, rows.begin, own.dialect.row_ends), in_quotes(first.text()), first_name);
}

// The header, or else the first row, if the words are padded to line up with it.
std::string padded_line_of(const Extent& input, const Hints& hints, const Head& head) {
  if (!head.dialect.splits_at_blanks || hints.delimiter || (!head.header && !hints.needs_columns)) {
    return "";
  }
  const FirstRows first(head.dialect,
                        input.from(head.header ? head.header->begin : head.data_begin), hints);
  const bool is_padded = is_padded_line(first.text()) ||
                         (head.header && std::ranges::any_of(first.lines_below(), is_padded_line));
  return is_padded ? first.text() : "";
}

// What may differ from input to input. `top` has this one's dialect, header and first row.
void note_style(const Extent& input, const Hints& hints, const Head& top, TableFacts& facts) {
  facts.doubts_escapes = !hints.is_retry && may_have_spark_escapes(top.dialect, hints);
  facts.has_colours = starts_with_colours(input);
  facts.padded_line = padded_line_of(input, hints, top);
}

}  // namespace

std::string describe_table(const Dialect& dialect) {
  if (dialect.splits_at_blanks) return "a table of words";
  return dialect.has_delimiter() ? "separated by " + in_quotes(delimiter_name(dialect))
                                 : "a table of one column";
}

Head table_head(const Extent& input, const Hints& hints, Reading reading) {
  auto& [outline, header] = reading;
  if (outline.error && (outline.rows.empty() || (header && !header->is_complete))) {
    std::rethrow_exception(outline.error);
  }
  Head head;
  head.dialect = outline.dialect;
  head.header = std::move(header);
  head.mean_row_bytes = outline.mean_row_bytes();
  TableFacts& facts = head.facts.emplace<TableFacts>();
  facts.is_retry = hints.is_retry;
  facts.quoting = needed_quoting(input, head.dialect);
  find_table_top(input, outline, hints, head, facts);
  if (head.dialect.splits_at_blanks) look_for_second_table(input, hints, head);
  facts.doubts_repeated_header = head.header && !head.header->text.empty() && !hints.header_rows;
  const std::span rows(outline.rows);
  resolve_widths(rows.subspan(std::min<std::size_t>(head.top_rows, rows.size())), hints, head,
                 facts);
  note_style(input, hints, head, facts);
  return head;
}

std::optional<LaterRows> find_later_table(const Extent& input, const Hints& hints,
                                          const Head& first, const std::string& first_name) {
  // It is about to be refused for lack of a key, and may not even be read right.
  if (first.header && !first.header->is_complete) return LaterRows{input.end};
  Head own = first;
  Head top;
  top.dialect = own.dialect = choose_later_dialect(input, hints, first.dialect);
  if (first.header) {
    // Under another delimiter every row would be searched in vain. find_unlike_table() goes
    // further.
    Hints brief = hints;
    if (!first.dialect.splits_at_blanks) brief.max_rows = first.header->row + kRowsCompared;
    top.header = find_header(own.dialect, input, first.columns, brief);
  }
  const std::optional<Header>& header = top.header;
  if (!header || header->names != first.header->names) {
    const bool is_unlike = header && !first.dialect.splits_at_blanks;
    if (is_unlike || !divides_alike(input, hints, own)) return std::nullopt;
    if (header) {
      fail(kInput, "{}: the header differs: {}. Inputs that are sorted together need the same one.",
           locate(*input.input, header->begin, own.dialect.row_ends),
           difference(*header, *first.header, first_name));
    }
  }
  find_later_top(input, hints, first, top);
  if (!first.header) refuse_later_header(input.from(top.data_begin), hints, own, first_name);
  if (header && header->above != 0 && header->above != first.header->above && !hints.header_rows) {
    refuse_later_top(input, header->begin, first_name);
  }
  TableFacts& facts = std::get<TableFacts>(own.facts);
  note_style(input, hints, top, facts);
  const std::string quoting = needed_quoting(input, own.dialect);
  if (!quoting.empty() || own != first) facts.quoting = quoting;
  if (own == first) return LaterRows{top.data_begin};
  return LaterRows{top.data_begin, std::move(own)};
}

}  // namespace rowsort::format
