#include "format/entries/entry_format.h"

#include <algorithm>

#include "base/fail.h"
#include "format/entries/entry_appender.h"
#include "format/text/footer.h"
#include "format/text/line_format.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

LineSpan find_line(std::string_view text, std::uint32_t begin, RowEnds ends) {
  const std::size_t found =
      ends == RowEnds::kAny ? text.find_first_of("\r\n", begin) : text.find('\n', begin);
  if (found == std::string_view::npos) return {};
  const auto at = static_cast<std::uint32_t>(found);
  if (text[at] == '\r') {
    return {at, at + std::max(static_cast<std::uint32_t>(feed_size(text.substr(at))), 1U)};
  }
  const std::size_t size = without_returns(text.substr(begin, at - begin)).size();
  return {begin + static_cast<std::uint32_t>(size), at + 1};
}

Head start_entry_head(const Extent& input, const Hints& hints) {
  if (hints.indented) {
    fail(kUsage, "--tree indent does not apply to logs or --pattern, which keep lines together");
  }
  if (hints.zero_terminated) fail(kUsage, "--zero-terminated does not apply to logs or --pattern");
  Head head;
  head.dialect = whole_lines(input, hints);
  head.keeps_later_tops = true;
  keep_on_top(input, 0, hints.row_limit, head);
  return head;
}

EntryFormat::Top EntryFormat::find_top(const Extent& input, const Hints& hints) const {
  const auto entry = test();
  Top top{input.begin};
  for (RowCursor line(head().dialect, input, hints.row_limit); line.next(); ++top.lines) {
    if (top.lines >= hints.header_rows.value_or(0)) {
      if (entry->starts_entry(line.text())) return {top.end, top.lines};
      top.lacks_entry = top.lacks_entry || !trim(line.text()).empty();
    }
    top.end = line.end();
  }
  return top;
}

std::optional<Head> EntryFormat::measured(const Extent& input, const Hints& hints) const {
  constexpr std::uint64_t kEnoughBytes = 64 * kKiB;
  const Top top = find_top(input, hints);
  if (top.lacks_entry) return std::nullopt;
  Head result = head();
  result.data_begin = top.end;
  result.top_rows = top.lines;

  const auto entry = test();
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::uint64_t after_blank = 0;
  bool is_blank_line = false;
  RowCursor line(head().dialect, {input.input, top.end, input.end}, hints.row_limit);
  while (bytes < kEnoughBytes && line.next()) {
    if (entry->starts_entry(line.text())) {
      ++entries;
      if (is_blank_line) ++after_blank;
    }
    is_blank_line = trim(line.text()).empty();
    bytes = line.end() - top.end;
  }
  if (entries > 0) result.mean_row_bytes = bytes / entries;
  result.rows_end_blank = after_blank > 0 && 2 * after_blank >= entries;
  return result;
}

Footer EntryFormat::find_footer(const Extent& rows, const Hints& hints) const {
  if (head().rows_end_blank && !hints.footer_rows) return {rows.end};
  return format::find_footer(rows, {head().dialect, 0, hints.footer_rows, hints.row_limit});
}

std::uint32_t EntryFormat::guess_row_start(std::string_view text, RowBatch& /*scratch*/) const {
  const auto entry = test();
  const RowEnds ends = head().dialect.row_ends;
  for (std::uint32_t at = find_line(text, 0, ends).next; at != 0;) {
    const LineSpan line = find_line(text, at, ends);
    if (line.next != 0 && entry->starts_entry(text.substr(at, line.end - at))) return at;
    at = line.next;
  }
  return static_cast<std::uint32_t>(text.size());
}

std::vector<std::uint64_t> EntryFormat::possible_row_starts(const Extent& rows,
                                                            std::uint64_t row_limit) const {
  const auto entry = test();
  RowCursor line(head().dialect, rows, row_limit);
  line.leave_faults_unplaced();
  std::uint64_t start = rows.begin;
  const auto fault = try_rows([&] {
    if (!line.next()) return;
    do {
      start = line.end();
    } while (start - rows.begin <= row_limit && line.next() && !entry->starts_entry(line.text()));
  });
  if (fault || start - rows.begin > row_limit) return {};
  return {start};
}

// Where an entry ends shows only in the line after it.
void EntryFormat::split(const Window& window, const ScanRange& range, RowBatch& batch) const {
  constexpr std::size_t kBatchBytes = 64 * kKiB;
  const auto entry = test();
  const std::string_view text = range.text;
  const RowEnds ends = head().dialect.row_ends;
  scanning::start(range, batch);
  LineSpan first = find_line(text, range.begin, ends);
  for (std::uint32_t end = range.begin; first.next != 0 && end < range.stop &&
                                        batch.size() < range.max_rows &&
                                        end - range.begin < kBatchBytes;) {
    end = first.next;
    LineSpan line = find_line(text, end, ends);
    while (line.next != 0 && !entry->starts_entry({text.data() + end, line.end - end})) {
      end = line.next;
      line = find_line(text, end, ends);
    }
    if (line.next == 0 && !window.reaches_end()) return;
    if (end != first.next) batch.marks.push_back(first.next - 1);
    batch.marks.push_back(end - 1);
    batch.row_marks.push_back(static_cast<std::uint32_t>(batch.marks.size() - 1));
    first = line;
  }
}

void EntryFormat::refuse_row(const Window& window, std::uint32_t index,
                             std::uint64_t row_limit) const {
  throw BadRow(kLimit, fmt::format("{}: this entry and the line after it take more than {}",
                                   window.locate(index), row_limit_advice(row_limit)));
}

std::unique_ptr<CellAppender> EntryFormat::appender(std::span<const std::string> names) const {
  return std::make_unique<EntryAppender>(head().dialect.row_ends, names.size(), "\t", "\t");
}

}  // namespace rowsort::format
