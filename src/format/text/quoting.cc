#include "format/text/quoting.h"

#include <algorithm>

#include "base/text.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// Before any other character the escape stays, so that `\N` is still a missing value.
bool escapes_next(const Dialect& dialect, std::string_view text, std::size_t i) {
  if (dialect.escape == 0 || text[i] != dialect.escape || i + 1 == text.size()) return false;
  const char next = text[i + 1];
  return next == dialect.escape || next == dialect.quote || next == dialect.delimiter ||
         ends_row(dialect.row_ends, next);
}

std::string_view copy_content(const Dialect& dialect, std::string_view text, bool inside,
                              char*& scratch) {
  const char* const begin = scratch;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (escapes_next(dialect, text, i)) {
      ++i;
    } else if (inside && text[i] == dialect.quote) {
      inside = i + 1 < text.size() && text[i + 1] == dialect.quote;
      if (!inside) continue;
      ++i;
    }
    *scratch++ = text[i];
  }
  return {begin, scratch};
}

template <class Predicate>
bool any_trimmed_cell(const RowBatch& batch, Predicate predicate) {
  for (std::size_t mark = 0; mark < batch.row_marks.back(); ++mark) {
    if (predicate(trim(batch.between(mark, mark + 1)))) return true;
  }
  return false;
}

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
  const auto has_stray_quote = [&](std::string_view cell) {
    return !is_quoted(dialect, cell) && cell.find(dialect.quote) != kNone;
  };
  return batch.size() > 0 && !any_trimmed_cell(batch, has_stray_quote) &&
         !has_ill_formed_quotes(dialect, batch);
}

}  // namespace

bool is_quoted(const Dialect& dialect, std::string_view cell) {
  return dialect.quote != 0 && cell.starts_with(dialect.quote);
}

bool runs_on(const Dialect& dialect, std::string_view cell) {
  if (!is_quoted(dialect, cell)) return false;
  for (std::size_t i = 1; i < cell.size(); ++i) {
    const bool is_quote = cell[i] == dialect.quote;
    if (escapes_next(dialect, cell, i) || (is_quote && cell.substr(i + 1).starts_with(cell[i]))) {
      ++i;
    } else if (is_quote) {
      return i + 1 < cell.size();
    }
  }
  return true;
}

std::string_view unquote(const Dialect& dialect, std::string_view cell, char*& scratch) {
  const bool has_escape = dialect.escape != 0 && cell.find(dialect.escape) != kNone;
  std::string_view inner = trim(cell);
  if (!is_quoted(dialect, inner)) {
    return has_escape && !dialect.escapes_only_in_quotes
               ? copy_content(dialect, cell, false, scratch)
               : cell;
  }
  inner.remove_prefix(1);
  if (!has_escape && !inner.empty() && inner.find(dialect.quote) == inner.size() - 1) {
    return inner.substr(0, inner.size() - 1);
  }
  return copy_content(dialect, inner, true, scratch);
}

std::optional<char> append_content(const Dialect& dialect, std::string_view content,
                                   bool wants_quotes, Bytes& out) {
  const auto divides = [&](char c) {
    return c == dialect.separator() || (dialect.splits_at_blanks && is_blank(c)) ||
           (dialect.row_ends == RowEnds::kNul ? c == '\0' : is_line_end(c));
  };
  const bool has_quotes =
      dialect.quote != 0 &&
      (wants_quotes || is_quoted(dialect, trim(content)) || std::ranges::any_of(content, divides));
  const bool has_escapes = dialect.escape != 0 && (has_quotes || !dialect.escapes_only_in_quotes);
  char* to = out.room(2 * content.size() + 2);
  if (has_quotes) *to++ = dialect.quote;
  for (const char c : content) {
    if ((has_escapes && c == dialect.escape) || (has_quotes ? c == dialect.quote : divides(c))) {
      if (!has_quotes && !has_escapes) return c;
      *to++ = has_escapes ? dialect.escape : dialect.quote;
    }
    *to++ = c;
  }
  if (has_quotes) *to++ = dialect.quote;
  out.end_at(to);
  return std::nullopt;
}

bool has_ill_formed_quotes(const Dialect& dialect, const RowBatch& batch) {
  const auto is_ill_formed = [&](std::string_view cell) {
    return runs_on(dialect, cell) ||
           (is_quoted(dialect, cell) && cell.find('\t') != kNone &&
            std::ranges::any_of(cell, [&](char c) { return ends_row(dialect.row_ends, c); }));
  };
  return batch.odd_quotes && any_trimmed_cell(batch, is_ill_formed);
}

Dialect with_spark_escapes(Dialect dialect) {
  dialect.quote = '"';
  dialect.escape = '\\';
  dialect.escapes_only_in_quotes = true;
  return dialect;
}

bool has_run_on(const Dialect& dialect, const RowBatch& batch, std::size_t row) {
  for (std::size_t column = 0; batch.quotes_run_on && column < batch.width(row); ++column) {
    if (runs_on(dialect, trim(batch.cell(row, column)))) return true;
  }
  return false;
}

std::size_t regular_row_size(const Dialect& dialect, std::string_view text, std::size_t width,
                             RowBatch& scratch) {
  scan(dialect, {text, 0, 1, 1}, scratch);
  const bool is_regular =
      scratch.size() == 1 && scratch.width(0) == width && !has_run_on(dialect, scratch, 0);
  return is_regular ? scratch.end() : 0;
}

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

}  // namespace rowsort::format
