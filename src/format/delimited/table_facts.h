// What the head of a table holds beside the common fields.
#pragma once

#include <string>
#include <vector>

#include "base/fields.h"

namespace rowsort::format {

struct TableFacts {
  std::size_t width = 0;                  // a row with another is ragged
  bool has_colours = false;               // which are no part of a cell
  std::vector<std::string> sub_headings;  // the rows that stay below the header
  bool keeps_later_tops = false;          // what is above a later input's rows repeats nothing
  std::string quoting;  // for messages: a way to quote that its first rows depend on, if any
  // In a table of words that are padded: a line that has one word in each column. A row that
  // contradicts it throws Misread, unless this is the second reading.
  std::string padded_line;
  bool is_retry = false;
  bool doubts_repeated_header = false;
  bool doubts_late_comments = false;
  bool doubts_escapes = false;  // a row that is whole only under Spark's escapes throws Misread

  bool operator==(const TableFacts&) const = default;
  ROWSORT_FIELDS(width, has_colours, sub_headings, keeps_later_tops, quoting, padded_line, is_retry,
                 doubts_repeated_header, doubts_late_comments, doubts_escapes)
};

}  // namespace rowsort::format
