// The evidence on which a table's first row is its header.
#pragma once

#include <string_view>

#include "format/delimited/first_rows.h"

namespace rowsort::format {

// For --explain.
inline constexpr std::string_view kGivenHeader = "--header-rows gives the header";
inline constexpr std::string_view kNamedHeader = "a key names a cell of the header";
inline constexpr std::string_view kUnderlinedHeader = "the header is underlined";
inline constexpr std::string_view kMisfitHeader = "the header alone misfits a column's type";
inline constexpr std::string_view kHeaderInCapitals =
    "the header stands in capitals over the columns";

struct FirstRow {
  const FirstRows& rows;
  const Dialect& dialect;
  const Hints& hints;
  bool is_delimited = false;  // by a tab, a semicolon, a pipe, or a comma that is no punctuation
  bool is_named = false;      // as a table
};

struct HeaderSign {
  std::string_view evidence;  // for --explain
  bool (*holds)(const FirstRow& row);
  // Otherwise the row is a header only by custom, and says nothing for the dialect.
  bool is_sure = true;
  // Why a row that has this sign and no better may be data, or nothing.
  std::string_view (*doubt)(const FirstRow& row) = nullptr;
};

// `row` is the one that find_header() found complete. Null if it is data.
const HeaderSign* find_header_sign(const FirstRow& row);

// It has capitals, and no small letter or word that starts with a digit.
bool is_in_capitals(std::string_view line);

}  // namespace rowsort::format
