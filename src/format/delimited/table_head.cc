#include "format/delimited/table_head.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "format/delimited/candidates.h"
#include "format/delimited/delimited.h"
#include "format/delimited/first_rows.h"
#include "format/delimited/top.h"
#include "format/text/colours.h"
#include "format/text/lines.h"
#include "format/text/second_table.h"

namespace rowsort::format {
namespace {

// R's write.table leaves out the name of the first column.
bool lacks_first_name(const Head& head, const Header& header, const Widths& widths) {
  const std::size_t names = header.names.size();
  if (head.dialect.splits_at_blanks && !trim(header.text).starts_with('"')) return false;
  return names >= 2 && widths.most_have(names + 1) &&
         10 * widths.count(names) <= widths.count(names + 1);
}

void resolve_widths(std::span<const Outline::Row> rows, const Hints& hints, Head& head) {
  const Widths widths(rows);
  const std::size_t usual = std::max<std::size_t>(widths.usual(), 1);
  head.width = head.columns = usual;
  head.widest = std::max(usual, widths.widest());
  if (!head.header) return;

  head.names = head.header->names;
  const std::size_t names = head.names.size();
  const bool always_ends_empty = std::ranges::all_of(
      rows, [&](const Outline::Row& row) { return row.width != usual || row.ends_empty; });
  const bool has_spare_delimiter =
      usual > names ? always_ends_empty
                    : std::all_of(head.names.begin() + static_cast<std::ptrdiff_t>(usual),
                                  head.names.end(), [](const auto& name) { return name.empty(); });
  const bool is_narrow = usual > names && widths.most_have(usual) && !always_ends_empty;
  if (!always_ends_empty && lacks_first_name(head, *head.header, widths)) {
    head.names.insert(head.names.begin(), "");
  } else if (head.dialect.splits_at_blanks) {
    head.width = head.columns = names;
  } else if (!has_spare_delimiter && !(is_narrow && hints.names == 0)) {
    head.width = names;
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
    head.sign_of_data = "it has fewer cells than the rows below it";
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
  const Outline outline = outline_rows(first.dialect, input, hints.row_limit, kRowsCompared);
  const std::size_t usual = Widths(outline.rows).usual();
  if (usual == 0 || hints.delimiter || (usual == first.width && usual > 1)) return true;
  const std::string own = find_delimiters(input, hints);
  if (!first.dialect.has_delimiter()) return own.empty() || first.is_list;
  return own.find(first.dialect.delimiter) != std::string::npos;
}

// The header, or else the first row, if the words are padded to line up with it.
std::string padded_line_of(const Extent& input, const Hints& hints, const Head& head) {
  if (!head.dialect.splits_at_blanks || hints.delimiter || (!head.header && !hints.needs_columns)) {
    return "";
  }
  const FirstRows first(
      head.dialect, {input.input, head.header ? head.header->begin : head.data_begin, input.end},
      hints);
  const bool is_padded = is_padded_line(first.text()) ||
                         (head.header && std::ranges::any_of(first.lines_below(), is_padded_line));
  return is_padded ? first.text() : "";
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
  head.format = "table";
  head.dialect = outline.dialect;
  head.suggests_decimal_comma = head.dialect.delimiter == ';';
  head.doubts_escapes = !hints.is_retry && may_have_spark_escapes(head.dialect, hints);
  head.is_retry = hints.is_retry;
  head.has_colours = starts_with_colours(input);
  head.above = header ? header->above : 0;
  head.quoting = needed_quoting(input, head.dialect);
  head.header = std::move(header);
  head.mean_row_bytes = outline.mean_row_bytes();
  find_top(input, outline, hints, head);
  if (head.dialect.splits_at_blanks) look_for_second_table(input, hints, head);
  head.doubts_repeated_header = head.header && !head.header->text.empty() && !hints.header_rows;
  const std::span rows(outline.rows);
  resolve_widths(rows.subspan(std::min<std::size_t>(head.top_rows, rows.size())), hints, head);
  head.padded_line = padded_line_of(input, hints, head);
  return head;
}

std::optional<LaterRows> DelimitedFormat::find_rows(const Extent& input, const Hints& hints,
                                                    const std::string& first_name) const {
  require_same_row_ends(head(), input, hints, first_name);
  Head first = head();
  first.dialect = choose_later_dialect(input, hints, first.dialect);
  first.doubts_escapes = !hints.is_retry && may_have_spark_escapes(first.dialect, hints);
  std::optional<Header> header;
  if (first.header) header = find_header(first.dialect, input, first.columns, hints);
  if (!header || header->names != first.header->names) {
    if (!divides_alike(input, hints, first)) return std::nullopt;
    if (header) {
      fail(kInput, "{}: the header differs: {}. Inputs that are sorted together need the same one.",
           locate(*input.input, header->begin, first.dialect.row_ends),
           difference(*header, *first.header, first_name));
    }
  }
  first.quoting = needed_quoting(input, first.dialect);
  LaterRows rows{find_later_top(input, header, hints, first)};
  if (header && header->above != 0 && header->above != first.above && !hints.header_rows) {
    refuse_later_top(input, header->begin, first_name);
  }
  Head own_top;
  own_top.dialect = first.dialect;
  own_top.header = header;
  own_top.data_begin = rows.begin;
  first.padded_line = padded_line_of(input, hints, own_top);
  first.has_colours = starts_with_colours(input);
  if (first.dialect != head().dialect || first.padded_line != head().padded_line ||
      first.has_colours != head().has_colours ||
      (!first.quoting.empty() && first.quoting != head().quoting)) {
    rows.head = std::move(first);
  }
  return rows;
}

}  // namespace rowsort::format
