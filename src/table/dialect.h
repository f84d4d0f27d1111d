#pragma once

#include <cstddef>
#include <string>

namespace rowsort::table {

inline constexpr std::size_t kMostColumns = 1'000'000;

// How bytes divide into rows and cells.
struct Dialect {
  static constexpr char kBlanks = ' ';      // runs of spaces and tabs
  static constexpr char kOneColumn = '\n';  // never occurs inside a row

  bool json_lines = false;
  char delimiter = ',';
  char quote = '"';  // 0 for none
  char escape = 0;   // likewise
  // The table has no quoting after all if any quote is ill formed; see IllFormedQuotes.
  bool quote_is_tentative = false;
  // Leading blanks show a row's depth in a tree, so a tab among them separates nothing.
  bool indented = false;

  bool operator==(const Dialect&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(json_lines, delimiter, quote, escape, quote_is_tentative, indented);
  }
};

// Thrown by readers of a dialect whose quote is tentative. The caller starts again with no quote.
struct IllFormedQuotes {};

// As the options spell them. A table of one column has the delimiter "none".
std::string delimiter_name(const Dialect& dialect);
std::string quote_name(const Dialect& dialect);

}  // namespace rowsort::table
