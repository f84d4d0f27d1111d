// Finds a table's dialect, header and width in its first rows.
#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/fail.h"
#include "format/delimited/delimited.h"
#include "format/delimited/delimiter.h"
#include "format/delimited/first_rows.h"
#include "format/delimited/top.h"
#include "format/formats.h"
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

std::string_view sign_of_data(const Head& head, bool is_narrow) {
  if (is_narrow) return "it has fewer cells than the rows below it";
  if (head.header->has_content_above && head.dialect.splits_at_blanks) {
    return "if the word above it names the only column, the table needs --delimiter none";
  }
  return head.columns == 1 ? "a table of one column often has none" : "";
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
  head.sign_of_data = sign_of_data(head, is_narrow);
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
  const Head own = detect(input, hints, kRowsCompared);
  if (own.format != first.format) return false;
  if (own.dialect.delimiter == first.dialect.delimiter) return true;
  const Outline outline = outline_rows(first.dialect, input, hints.row_limit, kRowsCompared);
  const std::size_t usual = Widths(outline.rows).usual();
  return usual == 0 || usual == first.width;
}

}  // namespace

std::optional<Head> detect_table(const Extent& input, const Hints& hints, std::size_t max_rows) {
  auto [outline, header] = choose_dialect(input, hints, max_rows);
  if (outline.error && (outline.rows.empty() || (header && !header->is_complete))) {
    std::rethrow_exception(outline.error);
  }
  Head head;
  head.dialect = outline.dialect;
  head.description = head.dialect.delimiter == kLines.delimiter
                         ? "a table of one column"
                         : "separated by " + in_quotes(delimiter_name(head.dialect));
  head.suggests_decimal_comma = head.dialect.delimiter == ';';
  head.doubts_escapes = !hints.is_retry && may_have_spark_escapes(head.dialect, hints);
  head.above = header ? header->above : 0;
  head.quoting = needed_quoting(input, head.dialect);
  head.header = std::move(header);
  head.mean_row_bytes = outline.mean_row_bytes();
  find_top(input, outline, hints, head);
  if (head.dialect.splits_at_blanks) look_for_second_table(input, hints, head);
  head.doubts_repeated_header = head.header && !head.header->text.empty() && !hints.header_rows;
  const std::span rows(outline.rows);
  resolve_widths(rows.subspan(std::min<std::size_t>(head.top_rows, rows.size())), hints, head);
  if (head.header && hints.names == 0 && !hints.header_rows && head.sign_of_data.empty() &&
      FirstRows(head.dialect, {input.input, head.header->begin, input.end}, hints)
          .has_cell_like_those_below()) {
    head.sign_of_data = "one of its cells is like those below it";
  }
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
  if (!header && rows.begin > input.begin)
    header = find_header(first.dialect, input, first.columns, hints);
  if (header && header->above != 0 && header->above != first.above && !hints.header_rows) {
    refuse_later_top(input, header->begin, first_name);
  }
  if (first.dialect != head().dialect ||
      (!first.quoting.empty() && first.quoting != head().quoting)) {
    rows.head = std::move(first);
  }
  return rows;
}

}  // namespace rowsort::format
