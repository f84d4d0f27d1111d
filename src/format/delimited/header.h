// Finds the row that may be a table's header under a given dialect, and the evidence that it is.
#pragma once

#include <optional>
#include <string_view>

#include "format/delimited/first_rows.h"
#include "format/head.h"
#include "format/hints.h"
#include "format/text/row_cursor.h"

namespace rowsort::format {

// The header, or failing that the row most like one, for the sake of a good message. Empty if
// there is to be no header, or there are no rows. `table_width` decides what is a title.
std::optional<Header> find_header(const Dialect& dialect, const Extent& extent,
                                  std::size_t table_width, const Hints& hints);

// The delimiter that a first row such as `sep=;` declares.
std::optional<char> declared_delimiter(const Extent& extent);

// Whether two of its words are more than one blank apart.
inline bool is_padded_line(std::string_view line) {
  return trim(line).find("  ") != std::string_view::npos;
}

// The "total 48" that ls -s starts with, or ls -l in any language, above rows of `table_width`
// words.
bool is_block_count(std::string_view line, std::size_t table_width);

// Whether `row` is a line such as `|---|---|`.
bool is_rule(const Dialect& dialect, std::string_view row);

// For --explain.
inline constexpr std::string_view kGivenHeader = "--header-rows gives the header";
inline constexpr std::string_view kNamedHeader = "a key names a cell of the header";
inline constexpr std::string_view kUnderlinedHeader = "the header is underlined";
inline constexpr std::string_view kMisfitHeader = "the header alone misfits a column's type";
inline constexpr std::string_view kHeaderInCapitals =
    "the header stands in capitals over the columns";

// What shows that a row is the header. It is empty if the row is data.
struct HeaderSign {
  std::string_view evidence{};  // for --explain
  std::string_view doubt{};     // why the row may be data all the same
  bool is_custom = false;       // it is a header only by custom, which says nothing for the dialect

  explicit operator bool() const { return !evidence.empty(); }
  [[nodiscard]] bool is_sure() const { return !evidence.empty() && !is_custom; }
};

// `rows` start with one that find_header() found complete. By custom it is a header if the table
// `is_named` as one, or `is_delimited`: by a tab, a semicolon, a pipe, or a comma that is no
// punctuation.
HeaderSign find_header_sign(const FirstRows& rows, bool is_named = false,
                            bool is_delimited = false);

// It has capitals, and no small letter or word that starts with a digit.
bool is_in_capitals(std::string_view line);

}  // namespace rowsort::format
