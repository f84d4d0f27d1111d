// What is learnt from one input, before it is united with the others.
#include <unicode/utf8.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "format/delimited/column_union.h"
#include "format/delimited/reading.h"
#include "format/delimited/united_table.h"
#include "format/text/line_format.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {
namespace {

// With no key to go by, or one that it lacks, the header is the row that has any of these names.
Hints looking_for(std::span<const std::string> names, Hints hints) {
  const auto bare = [](std::string name) {
    std::erase_if(name, is_name_filler);
    std::ranges::transform(name, name.begin(), to_lower);
    return name;
  };
  std::set<std::string> known;
  for (const std::string& name : names) known.insert(bare(name));
  known.erase("");
  hints.names = 1;
  hints.count_names = [bare, known = std::move(known)](std::span<const std::string> row) {
    return std::size_t{
        std::ranges::any_of(row, [&](const auto& name) { return known.contains(bare(name)); })};
  };
  hints.last_position = 0;
  hints.needs_columns = false;
  return hints;
}

bool has_sound_quotes(const Extent& input, Hints hints) {
  hints.is_retry = false;
  RowCursor row(usual_dialect('\t', hints), input, hints.row_limit);
  row.leave_faults_unplaced();
  return input.input->is_whole() && try_rows([&] {
                                      while (row.next()) continue;
                                    }) == nullptr;
}

std::size_t count_filled_columns(const Head& head, const Extent& rows, std::uint64_t row_limit) {
  const std::size_t width = own_columns(head);
  std::size_t filled = end_of_names(head.names);
  RowCursor row(head.dialect, rows, row_limit);
  for (std::size_t count = 0; filled < width && count < kRowsCompared && row.try_next(); ++count) {
    for (std::size_t column = filled; column < std::min(row.width(), width); ++column) {
      if (!row.cell(column).empty()) filled = column + 1;
    }
  }
  return filled;
}

// A few bytes of Windows-1252 may be valid UTF-8 by chance, and UTF-8 may have a stray byte.
Style::Letters find_letters(const Extent& rows) {
  const std::string start = read_some(*rows.input, 0, std::min(rows.end, 64 * kKiB));
  if (is_all_ascii(start)) return Style::Letters::kAscii;
  if (start.starts_with(kUtf8Bom)) return Style::Letters::kMarked;
  std::ptrdiff_t lead = 0;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(start.data());
  for (std::size_t at = 0; at < start.size();) {
    UChar32 code = 0;
    U8_NEXT(bytes, at, start.size(), code);
    const bool is_cut = at == 64 * kKiB;
    lead += int{code >= 0x80} - int{code < 0 && !is_cut};
  }
  return lead >= 0 ? Style::Letters::kUtf8 : Style::Letters::kLegacy;
}

}  // namespace

std::optional<LaterRows> find_unlike_table(const Extent& input, const Hints& hints,
                                           const Head& first, const std::string& first_name,
                                           const Detect& detect) {
  const auto is_usable = [&](const Head& head) {
    return head.format == first.format && !head.dialect.splits_at_blanks && head.header &&
           head.header->is_complete;
  };
  Hints own_hints = hints;
  own_hints.max_rows = kRowsCompared;
  Head own = detect(own_hints);
  if (!is_usable(own) || own.top_rows > kRowsCompared / 2) own = detect(own_hints = hints);
  if (own.has_signature) return std::nullopt;
  if (!is_usable(own)) {
    own_hints = looking_for(first.names, hints);
    Head named = detect(own_hints);
    if (!is_usable(named)) {
      if (own.header && own.header->is_complete) return std::nullopt;
      fail(kInput,
           "{}: it has no header with a column of {}, so its cells cannot be placed. Give it "
           "one, or use -H if no input has a header.",
           input.input->name(), first_name);
    }
    own = std::move(named);
    own.header->is_assumed = true;
  }
  // A second reading takes all quotes between tabs for text, though another input may be its cause.
  if (hints.is_retry && !hints.quote && own.dialect.delimiter == '\t' &&
      first.dialect.delimiter != '\t' && has_sound_quotes(input, hints)) {
    own_hints.quote = '"';
    if (Head quoted = detect(own_hints); is_usable(quoted)) own = std::move(quoted);
  }
  const Header& header = own.header.value();
  if (header.above != 0 && header.above != first.header->above && !hints.header_rows) {
    refuse_later_top(input, header.begin, first_name);
  }
  // So that inputs with one header can share a head.
  own.evidence.clear();
  own.runner_up.clear();
  own.doubts.clear();
  own.mean_row_bytes = first.mean_row_bytes;
  own.widest = own.columns;
  return LaterRows{own.data_begin, std::move(own)};
}

Style find_table_style(const Head& head, const Extent& rows, const Hints& hints) {
  Style style{.encoding = rows.input->encoding()};
  if (head.dialect.splits_at_blanks) return style;
  RowCursor row(head.dialect, {rows.input, after_bom(*rows.input).begin, rows.end},
                hints.row_limit);
  style.line_end =
      row.try_next() && row.begin() + row.text().size() < rows.end ? row.line_end() : head.line_end;
  if (!head.header) return style;
  style.letters = find_letters({rows.input, 0, rows.input->size()});
  style.filled_columns = count_filled_columns(head, rows, hints.row_limit);
  return style;
}

}  // namespace rowsort::format
