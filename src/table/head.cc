#include "table/head.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "table/delimiter.h"
#include "table/json_lines.h"
#include "table/lines.h"
#include "table/row_cursor.h"

namespace rowsort::table {
namespace {

Extent after_bom(const io::Input& input) { return {&input, bom_size(input), input.size()}; }

// Sets the rows that stay on top, and the line end.
void find_top(const Extent& extent, const Hints& hints, Head& head) {
  const std::uint64_t through_header = head.header ? head.header->row + 1 : 0;
  std::uint64_t wanted = hints.header_rows.value_or(through_header);
  if (wanted == 0 && declared_delimiter(extent)) wanted = 1;
  head.data_begin = extent.begin;
  // A row that cannot be read is data, and is reported when the data is read.
  try_rows([&] {
    for (RowCursor row(head.dialect, extent, hints.row_limit); row.next();) {
      if (row.begin() == extent.begin) head.line_end = row.line_end();
      const bool may_be_rule = head.header && !hints.header_rows && head.top_rows == wanted;
      if (head.top_rows >= wanted && !(may_be_rule && is_rule(head.dialect, row.text()))) break;
      ++head.top_rows;
      head.data_begin = row.end();
    }
  });
}

// R's write.table leaves out the name of the first column.
bool lacks_first_name(const Head& head, const Header& header, const Widths& widths) {
  const std::size_t names = header.names.size();
  if (head.dialect.delimiter == Dialect::kBlanks && !trim(header.text).starts_with('"')) {
    return false;
  }
  return names >= 2 && widths.most_have(names + 1) &&
         10 * widths.count(names) <= widths.count(names + 1);
}

void settle_widths(std::span<const Outline::Row> rows, const Hints& hints, Head& head) {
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
  head.header_is_narrow = usual > names && widths.most_have(usual) && !always_ends_empty;
  if (!always_ends_empty && lacks_first_name(head, *head.header, widths)) {
    head.names.insert(head.names.begin(), "");
  } else if (head.dialect.delimiter == Dialect::kBlanks) {
    head.width = head.columns = names;
  } else if (!has_spare_delimiter && !(head.header_is_narrow && hints.names == 0)) {
    head.width = names;
  }
  head.columns = std::max(head.columns, head.names.size());
  head.widest = std::max(head.widest, head.columns);
}

Head head_of(const Extent& extent, const Hints& hints, std::size_t most_rows) {
  Head head;
  Outline outline;
  if (is_json_lines(extent, hints)) {
    head.dialect = {.json_lines = true, .delimiter = Dialect::kOneColumn, .quote = 0};
    head.dialect.indented = hints.indented;
    outline = outline_rows(head.dialect, extent, hints.row_limit, most_rows);
  } else {
    Candidate candidate = choose_delimiter(extent, hints, most_rows);
    outline = std::move(candidate.outline);
    head.dialect = outline.dialect;
    head.header = std::move(candidate.header);
  }
  const bool has_header = head.header && head.header->is_complete;
  if (outline.error && (outline.rows.empty() || (head.header && !has_header))) {
    std::rethrow_exception(outline.error);
  }
  find_top(extent, hints, head);
  const std::span rows(outline.rows);
  settle_widths(rows.subspan(std::min<std::size_t>(head.top_rows, rows.size())), hints, head);
  head.mean_row_bytes =
      std::max<std::uint64_t>(outline.bytes / std::max<std::size_t>(rows.size(), 1), 1);
  return head;
}

std::string describe(const Dialect& dialect) {
  if (dialect.json_lines) return "JSON Lines";
  if (dialect.delimiter == Dialect::kOneColumn) return "a table of one column";
  return "separated by " + in_quotes(delimiter_name(dialect));
}

std::string difference(const Header& header, const Header& first, const std::string& first_name) {
  const auto [ours, theirs] = std::ranges::mismatch(header.names, first.names);
  const auto shown = [](auto name, const Header& in) {
    return name == in.names.end() ? "absent" : in_quotes(*name);
  };
  return fmt::format("column {} is {} here, but {} in {}", ours - header.names.begin() + 1,
                     shown(ours, header), shown(theirs, first), first_name);
}

}  // namespace

Head find_head(const io::Input& input, const Hints& hints) {
  return head_of(after_bom(input), hints, kHeadRows);
}

Head find_matching_head(const io::Input& input, const Hints& hints, const Head& first,
                        const std::string& first_name) {
  const Extent extent = after_bom(input);
  Head head = first;
  head.top_rows = 0;
  if (first.header) {
    head.header = find_header(first.dialect, extent, first.columns, hints);
    if (head.header && head.header->names == first.header->names) {
      find_top(extent, hints, head);
      return head;
    }
  }

  // Enough to tell dialects apart, and cheap enough for thousands of inputs.
  constexpr std::size_t kRowsCompared = 100;
  const Dialect own = head_of(extent, hints, kRowsCompared).dialect;
  const auto divides_alike = [&] {
    const Outline outline = outline_rows(first.dialect, extent, hints.row_limit, kRowsCompared);
    const std::size_t usual = Widths(outline.rows).usual();
    return usual == 0 || usual == first.width;
  };
  if (own.json_lines != first.dialect.json_lines ||
      (own.delimiter != first.dialect.delimiter && !divides_alike())) {
    fail(kInput, "{}: it is {}, but {} is {}. Inputs that are sorted together must be alike.",
         input.name(), describe(own), first_name, describe(first.dialect));
  }
  if (head.header && first.header) {
    fail(kInput, "{}: the header differs: {}. Inputs that are sorted together need the same one.",
         locate(input, head.header->begin), difference(*head.header, *first.header, first_name));
  }
  find_top(extent, hints, head);
  return head;
}

}  // namespace rowsort::table
