#include "format/text/row_start.h"

#include <algorithm>

#include "base/text.h"
#include "format/text/quoting.h"

namespace rowsort::format {
namespace {

// How far to look for evidence.
constexpr std::size_t kReach = 32 * kKiB;
constexpr int kMaxLinesTried = 64;

// Whether rows read from `begin` look like the table's. The lines of a quoted cell seldom do.
bool reads_well(const Dialect& dialect, std::string_view text, std::uint32_t begin,
                std::size_t width, RowBatch& batch) {
  constexpr std::uint32_t kRowsTried = 3;
  scan(dialect, {text, begin, UINT32_MAX, kRowsTried}, batch);
  for (std::size_t row = 0; row < batch.size(); ++row) {
    if (batch.width(row) != width) return false;
  }
  return batch.size() > 0 && !has_stray_quotes(dialect, batch) &&
         !has_ill_formed_quotes(dialect, batch);
}

}  // namespace

std::uint32_t guess_row_start(const Dialect& dialect, std::string_view text, std::size_t width,
                              RowBatch& scratch) {
  const std::uint32_t first = next_line_start(text, 1, dialect.row_ends);
  text = text.substr(0, first + kReach);
  if (dialect.quote == 0 || dialect.splits_at_blanks ||
      text.find(dialect.quote, first) == std::string_view::npos)
    return first;
  // Lines with no quote between them are all inside quotes or all outside.
  std::uint32_t since_quote = first;
  std::uint32_t line = first;
  for (int tried = 0; tried < kMaxLinesTried && line < text.size(); ++tried) {
    if (reads_well(dialect, text, line, width, scratch)) return since_quote;
    const std::uint32_t next = next_line_start(text, line + 1, dialect.row_ends);
    if (text.substr(line, next - line).find(dialect.quote) != std::string_view::npos) {
      since_quote = next;
    }
    line = next;
  }
  return first;
}

std::uint32_t next_line_start(std::string_view text, std::uint32_t from, RowEnds ends) {
  if (ends != RowEnds::kAny) {
    const std::size_t end = text.find(terminator(ends), from - 1);
    return static_cast<std::uint32_t>(end == std::string_view::npos ? text.size() : end + 1);
  }
  // A block at a time, so that a text with only one of the two bytes is not searched to its end.
  constexpr std::size_t kBlock = 1024;
  for (std::size_t at = from - 1; at < text.size(); at += kBlock) {
    const std::string_view block = text.substr(at, kBlock);
    const std::size_t feed = block.find('\n');
    const std::size_t end = std::min(feed, block.substr(0, feed).find('\r'));
    if (end == std::string_view::npos) continue;
    return static_cast<std::uint32_t>(at + end +
                                      std::max<std::size_t>(feed_size(text.substr(at + end)), 1));
  }
  return static_cast<std::uint32_t>(text.size());
}

}  // namespace rowsort::format
