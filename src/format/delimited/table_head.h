// Detects a table: the readings that compete, and the head of the one that wins.
#pragma once

#include "format/delimited/reading.h"
#include "format/formats.h"

namespace rowsort::format {

// The ways to read text as a table: by each delimiter that divides it, by words, and as one column.
void propose_tables(const Extent& input, const Hints& hints, Candidates& all);

// The reading has a header only if the table does, or if one must be shown to lack the keys.
Head table_head(const Extent& input, const Hints& hints, Reading reading);

// See Format::find_rows().
std::optional<LaterRows> find_later_table(const Extent& input, const Hints& hints,
                                          const Head& first, const std::string& first_name);

// For messages: "it is ...".
std::string describe_table(const Dialect& dialect);

}  // namespace rowsort::format
