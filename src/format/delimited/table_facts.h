// What the head of a table holds beside the common fields.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "format/edit.h"
#include "format/text/dialect.h"
#include "io/encoding.h"

namespace rowsort::format {

// How the rows of one of several unlike inputs become the table's.
struct Rewriting {
  std::vector<std::uint32_t> places;  // of its columns in the table. Any other cell is an extra one
  // The table's.
  std::size_t columns = 0;
  Dialect dialect;
  std::string line_end;
  io::Encoding from;
  io::Encoding to;
  bool recodes = false;
  bool recodes_keys = false;   // they would not be read right as they stand
  bool keeps_columns = false;  // so even a ragged row keeps its width
  bool keeps_rows = false;     // they are the table's already
  bool ends_in_cr = false;     // its own lines do
  std::string decimal_marks;   // a MarkUse for each of its columns, or none

  bool operator==(const Rewriting&) const = default;
  ROWSORT_FIELDS(places, columns, dialect, line_end, from, to, recodes, recodes_keys, keeps_columns,
                 keeps_rows, ends_in_cr, decimal_marks)
};

// A column of the table that some inputs lack.
struct Gap {
  std::size_t column = 0;
  std::string first_input;
  std::size_t inputs = 0;

  bool operator==(const Gap&) const = default;
  ROWSORT_FIELDS(column, first_input, inputs)
};

struct TableFacts {
  std::size_t width = 0;                  // a row with another is ragged
  bool has_colours = false;               // which are no part of a cell
  std::vector<std::string> sub_headings;  // the rows that stay below the header
  bool keeps_later_tops = false;          // what is above a later input's rows repeats nothing
  std::string quoting;                    // a way to quote that its first rows depend on, if any
  // In a table of words that are padded: a line that has one word in each column. A row that
  // contradicts it throws Misread, unless this is the second reading.
  std::string padded_line;
  bool is_retry = false;
  bool doubts_repeated_header = false;
  bool doubts_late_comments = false;
  bool doubts_escapes = false;  // a row that is whole only under Spark's escapes throws Misread

  // Among unlike inputs: of each, and of the table that unites them.
  std::optional<Rewriting> rewriting;
  std::vector<Gap> gaps;        // by ascending column
  std::vector<Edit> top_edits;  // to the first input's top, by ascending offset
  std::vector<std::string> warnings;

  bool operator==(const TableFacts&) const = default;
  ROWSORT_FIELDS(width, has_colours, sub_headings, keeps_later_tops, quoting, padded_line, is_retry,
                 doubts_repeated_header, doubts_late_comments, doubts_escapes, rewriting, gaps,
                 top_edits, warnings)
};

}  // namespace rowsort::format
