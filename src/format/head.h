// What detection finds at the two ends of an input. These are plain values, which a cluster ships.
#pragma once

#include <any>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "format/text/dialect.h"

namespace rowsort::format {

struct Header {
  std::size_t row = 0;  // from 0
  std::uint64_t begin = 0;
  std::string text;                // without its line end
  std::vector<std::string> names;  // trimmed UTF-8
  std::size_t filled = 0;

  // How many of the wanted names it holds. It is the real header only if `is_complete`.
  std::size_t names_found = 0;
  bool is_complete = false;
  bool has_content_above = false;
  // A row above it, and not a # line, that fills as many cells.
  std::optional<std::uint64_t> rival;
  // A hash of the rows above it that may be data, as titles and comments are not.
  std::uint64_t above = 0;

  bool operator==(const Header&) const = default;
  ROWSORT_FIELDS(row, begin, text, names, filled, names_found, is_complete, has_content_above,
                 rival, above)
};

// A warning about the first rows.
struct Doubt {
  std::uint64_t offset = 0;
  std::string text;

  bool operator==(const Doubt&) const = default;
  ROWSORT_FIELDS(offset, text)
};

// A value of a format's own, which equals no other.
struct Unshipped {
  std::any value;

  bool operator==(const Unshipped& other) const {
    return !value.has_value() && !other.value.has_value();
  }
};

// All that it takes to make a Format.
struct Head {
  // For any caller.
  std::string format;           // as --format names it
  std::string description;      // for messages: "it is ..."
  std::string line_end = "\n";  // the first row's
  std::optional<Header> header;
  // For --explain: why this reading won, and the next best with why that lost.
  std::string evidence;
  std::string runner_up;
  std::string sign_of_data;  // why the shape of the table makes the header doubtful, if it does
  bool has_certain_header = false;  // so that its cells are never taken for data
  std::vector<Doubt> doubts;
  std::uint64_t top_rows = 0;
  std::uint64_t data_begin = 0;
  // The part of its input that is written with this table.
  std::uint64_t part_begin = 0;
  std::uint64_t part_end = UINT64_MAX;
  std::uint64_t mean_row_bytes = 1;
  // One for each column that has a name. Under R's short header, the first is empty.
  std::vector<std::string> names;
  // As many as the header or most rows have. With none, the rows name their own cells, and
  // `names` has only those of the first rows.
  std::size_t columns = 0;
  std::size_t widest = 0;
  std::vector<std::string> default_keys;  // names; if empty, every column
  // By a column's name: the type that it has if its key gives none, in the key grammar.
  std::map<std::string, std::string> types;
  std::string text_type;  // of its inferred text, if other programs expect one order
  // No one has declared or chosen its columns, so words among values need no warning.
  bool is_list = false;
  bool takes_any_text = false;    // as a list or a table does, since it has no signature
  bool has_missing_cells = true;  // otherwise even an empty cell is a value
  bool keeps_later_tops = false;  // what is above a later input's rows repeats nothing
  bool has_long_footer = false;   // whose lines may pass the limit for a row
  bool runs_on_cluster = true;
  bool suggests_decimal_comma = false;
  bool has_own_numbers = false;  // with a decimal point, whatever the text around them has

  // For the formats themselves.
  Dialect dialect;
  std::uint64_t above = 0;  // the header's, or that of the first row if it is data
  std::string quoting;      // for messages: a way to quote that its first rows depend on, if any
  std::size_t width = 0;    // a row with another is ragged
  bool has_footer = true;
  bool has_colours = false;  // which are no part of a cell
  // In a table of words that are padded: a line that has one word in each column. A row that
  // contradicts it throws Misread, unless this is the second reading.
  std::string padded_line;
  bool is_retry = false;
  std::size_t leading_words = 0;  // that make one value, in a list
  bool doubts_repeated_header = false;
  bool doubts_late_comments = false;
  bool doubts_escapes = false;  // a row that is whole only under Spark's escapes throws Misread
  bool rows_end_blank = false;  // so a blank line at the end is no footer
  std::vector<std::string> sub_headings;     // the rows that stay below the header
  std::optional<std::uint32_t> root_indent;  // the first row's, in an indented tree
  std::vector<std::string> details;          // whatever else one needs
  Unshipped unshipped;                       // likewise, for one that does not run on a cluster

  bool operator==(const Head&) const = default;
  ROWSORT_FIELDS(keeps_later_tops, rows_end_blank, format, description, line_end, header,
                 sign_of_data, has_certain_header, part_begin, part_end, doubts, top_rows,
                 data_begin, mean_row_bytes, names, columns, widest, default_keys, types, text_type,
                 has_missing_cells, has_long_footer, runs_on_cluster, suggests_decimal_comma,
                 has_own_numbers, dialect, above, quoting, width, doubts_repeated_header,
                 doubts_late_comments, doubts_escapes, sub_headings, root_indent, details, evidence,
                 runner_up, is_list, takes_any_text, has_footer, has_colours, padded_line, is_retry,
                 leading_words)
};

// The rows that stay at the end.
struct Footer {
  std::uint64_t begin = 0;
  std::uint64_t rows = 0;
  // Unless it is only blank rows, it brings a warning: where its content starts, and what that is.
  std::optional<std::uint64_t> content_offset{};
  std::string what{};
  bool has_total = false;
  // Where the header of another table with the keys starts, in a document. The rest is then not
  // set.
  std::optional<std::uint64_t> next_table{};

  bool operator==(const Footer&) const = default;
};

}  // namespace rowsort::format
