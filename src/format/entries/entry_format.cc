#include "format/entries/entry_format.h"

#include <algorithm>

#include "base/fail.h"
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
  keep_on_top(input, 0, hints.row_limit, head);
  return head;
}

Head EntryFormat::with_top(const Extent& input, const Hints& hints) const {
  const EntryTest starts_entry = test();
  Head top = head();
  top.data_begin = input.begin;
  top.top_rows = 0;
  bool has_text = false;
  for (RowCursor line(head().dialect, input, hints.row_limit); line.next(); ++top.top_rows) {
    if (top.top_rows >= hints.header_rows.value_or(0)) {
      if (starts_entry(line.text())) return top;
      has_text = has_text || !trim(line.text()).empty();
    }
    top.data_begin = line.end();
  }
  if (has_text) fail(kInput, "{}: {}", input.input->name(), lack_of_entries());
  return top;
}

Head EntryFormat::measured(const Extent& input, const Hints& hints) const {
  constexpr std::uint64_t kEnoughBytes = 64 * kKiB;
  Head result = with_top(input, hints);
  const EntryTest starts_entry = test();
  std::uint64_t entries = 0;
  std::uint64_t bytes = 0;
  std::uint64_t after_blank = 0;
  bool is_blank_line = false;
  RowCursor line(head().dialect, input.from(result.data_begin), hints.row_limit);
  while (bytes < kEnoughBytes && line.next()) {
    if (starts_entry(line.text())) {
      ++entries;
      if (is_blank_line) ++after_blank;
    }
    is_blank_line = trim(line.text()).empty();
    bytes = line.end() - result.data_begin;
  }
  if (entries > 0) result.mean_row_bytes = bytes / entries;
  // If entries end with a blank line, the last one's is no footer.
  result.seeks_footer = after_blank == 0 || 2 * after_blank < entries;
  return result;
}

std::optional<LaterRows> EntryFormat::find_rows(const Extent& input, const Hints& hints,
                                                const std::string& first_name) const {
  require_same_row_ends(head(), input, hints, first_name);
  return LaterRows{with_top(input, hints).data_begin};
}

std::uint32_t EntryFormat::guess_row_start(std::string_view text, RowBatch& /*scratch*/) const {
  const EntryTest starts_entry = test();
  const RowEnds ends = head().dialect.row_ends;
  for (std::uint32_t at = find_line(text, 0, ends).next; at != 0;) {
    const LineSpan line = find_line(text, at, ends);
    if (line.next != 0 && starts_entry(text.substr(at, line.end - at))) return at;
    at = line.next;
  }
  return static_cast<std::uint32_t>(text.size());
}

std::vector<std::uint64_t> EntryFormat::possible_row_starts(const Extent& rows,
                                                            std::uint64_t row_limit) const {
  const EntryTest starts_entry = test();
  RowCursor line(head().dialect, rows, row_limit);
  line.leave_faults_unplaced();
  std::uint64_t start = rows.begin;
  const auto fault = try_rows([&] {
    if (!line.next()) return;
    do {
      start = line.end();
    } while (start - rows.begin <= row_limit && line.next() && !starts_entry(line.text()));
  });
  if (fault || start - rows.begin > row_limit) return {};
  return {start};
}

// Where an entry ends shows only in the line after it.
void EntryFormat::split(const Window& window, const ScanRange& range, RowBatch& batch) const {
  constexpr std::size_t kBatchBytes = 64 * kKiB;
  const EntryTest starts_entry = test();
  const std::string_view text = range.text;
  const RowEnds ends = head().dialect.row_ends;
  scanning::start(range, batch);
  LineSpan first = find_line(text, range.begin, ends);
  for (std::uint32_t end = range.begin; first.next != 0 && end < range.stop &&
                                        batch.size() < range.max_rows &&
                                        end - range.begin < kBatchBytes;) {
    end = first.next;
    LineSpan line = find_line(text, end, ends);
    while (line.next != 0 && !starts_entry({text.data() + end, line.end - end})) {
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

LineAppender::EndOfLine EntryFormat::end_of_first_line() const {
  return [ends = head().dialect.row_ends](std::string_view entry) {
    return find_line(entry, 0, ends).end;
  };
}

std::unique_ptr<CellAppender> EntryFormat::appender(std::span<const std::string> names) const {
  return std::make_unique<LineAppender>(head(), names, '\t', end_of_first_line());
}

}  // namespace rowsort::format
