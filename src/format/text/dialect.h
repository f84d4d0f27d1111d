// How the scanner divides bytes into rows and cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/fields.h"

namespace rowsort::format {

inline constexpr std::size_t kMaxColumns = 1'000'000;

enum class RowEnds : std::uint8_t {
  kAny,   // LF, CRLF, CR CR LF or CR
  kFeed,  // the same, but a lone CR is data
  kNul,   // NUL; LF and CR are data
};

// The byte that always ends a row.
constexpr char terminator(RowEnds ends) { return ends == RowEnds::kNul ? '\0' : '\n'; }

// Whether a row that has been read up to and including `c` has a line end.
constexpr bool ends_row(RowEnds ends, char c) {
  return c == terminator(ends) || (c == '\r' && ends == RowEnds::kAny);
}

// Windows makes CR CR LF of a CRLF that is written as text, so that is one line end too.
inline constexpr std::size_t kMaxReturns = 2;

// The size of the line end with LF that `text` starts with, or 0.
constexpr std::size_t feed_size(std::string_view text) {
  const std::size_t returns = text.substr(0, kMaxReturns + 1).find_first_not_of('\r');
  return returns != std::string_view::npos && text[returns] == '\n' ? returns + 1 : 0;
}

// `text` was followed by LF.
constexpr std::string_view without_returns(std::string_view text) {
  for (std::size_t i = 0; i < kMaxReturns && text.ends_with('\r'); ++i) text.remove_suffix(1);
  return text;
}

// `row` has one.
constexpr std::string_view without_line_end(std::string_view row) {
  const std::string_view text(row.data(), row.size() - 1);
  return row.back() == '\n' ? without_returns(text) : text;
}

struct Dialect {
  char delimiter = ',';  // LF for none
  char quote = '"';      // 0 for none
  char escape = 0;       // likewise
  // As Spark writes: outside quotes, the escape is a character like any other.
  bool escapes_only_in_quotes = false;
  // The delimiter is a space, and any run of spaces and tabs is one. A quote ends with its line.
  bool splits_at_blanks = false;
  // The delimiter is a tab, but those among a row's leading blanks separate nothing.
  bool skips_leading_tabs = false;
  // Unless it is 0, a run of tabs is one delimiter; but a row that has this many cells only if each
  // tab is one, and fills the first three, keeps its empty ones.
  std::size_t full_width = 0;
  // The table has no quoting after all if any quote is ill formed: its readers throw Misread.
  bool quote_is_tentative = false;
  RowEnds row_ends = RowEnds::kAny;

  // Not runs of blanks or one column, which make a table of anything.
  [[nodiscard]] constexpr bool has_delimiter() const {
    return !splits_at_blanks && delimiter != '\n';
  }
  // The delimiter; or, if there is none, a byte that no row holds.
  [[nodiscard]] constexpr char separator() const {
    return delimiter == '\n' ? terminator(row_ends) : delimiter;
  }
  [[nodiscard]] constexpr bool quotes_as(const Dialect& other) const {
    return quote == other.quote && escape == other.escape &&
           escapes_only_in_quotes == other.escapes_only_in_quotes;
  }
  [[nodiscard]] constexpr Dialect unquoted() const {
    Dialect other = *this;
    other.quote = 0;
    other.quote_is_tentative = false;
    return other;
  }

  bool operator==(const Dialect&) const = default;
  ROWSORT_FIELDS(delimiter, quote, escape, escapes_only_in_quotes, splits_at_blanks,
                 skips_leading_tabs, full_width, quote_is_tentative, row_ends)
};

// As --delimiter spells it.
inline std::string delimiter_name(const Dialect& dialect) {
  if (dialect.splits_at_blanks) return "space";
  if (dialect.delimiter == '\t') return "tab";
  return dialect.delimiter == '\n' ? "none" : std::string{dialect.delimiter};
}

// Whole rows, each of one cell.
constexpr Dialect lines_ending(RowEnds ends) {
  return {.delimiter = '\n', .quote = 0, .row_ends = ends};
}
inline constexpr Dialect kLines = lines_ending(RowEnds::kAny);

}  // namespace rowsort::format
