#include "table/row_start.h"

#include "base/text.h"
#include "table/indent.h"
#include "table/quoting.h"

namespace rowsort::table {
namespace {

// How far to look for evidence.
constexpr std::size_t kReach = 32 * kKiB;
constexpr int kMostLinesTried = 64;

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

std::uint32_t guess_any_row(const Dialect& dialect, std::string_view text, std::size_t width,
                            RowBatch& scratch) {
  const std::uint32_t first = next_line_start(text, 1);
  text = text.substr(0, first + kReach);
  if (dialect.quote == 0 || text.find(dialect.quote, first) == std::string_view::npos) return first;
  // Lines with no quote between them are all inside quotes or all outside.
  std::uint32_t since_quote = first;
  std::uint32_t line = first;
  for (int tried = 0; tried < kMostLinesTried && line < text.size(); ++tried) {
    if (reads_well(dialect, text, line, width, scratch)) return since_quote;
    const std::uint32_t next = next_line_start(text, line + 1);
    if (text.substr(line, next - line).find(dialect.quote) != std::string_view::npos) {
      since_quote = next;
    }
    line = next;
  }
  return first;
}

}  // namespace

std::uint32_t next_line_start(std::string_view text, std::uint32_t from) {
  for (; from < text.size(); ++from) {
    if (text[from - 1] == '\n' || (text[from - 1] == '\r' && text[from] != '\n')) return from;
  }
  return static_cast<std::uint32_t>(text.size());
}

std::uint32_t guess_row_start(const Dialect& dialect, std::string_view text, std::size_t width,
                              std::uint32_t root_indent, RowBatch& scratch) {
  std::uint32_t start = guess_any_row(dialect, text, width, scratch);
  while (dialect.indented && start < text.size()) {
    constexpr std::uint32_t kBatchRows = 32;
    scan(dialect, {text, start, UINT32_MAX, kBatchRows}, scratch);
    if (scratch.size() == 0) return static_cast<std::uint32_t>(text.size());
    for (std::size_t row = 0; row < scratch.size(); ++row) {
      if (indent_of(scratch.row(row)) <= root_indent) return scratch.begin(row);
    }
    start = scratch.end();
  }
  return start;
}

}  // namespace rowsort::table
