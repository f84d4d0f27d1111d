// From the reading that won to the head of a table.
#pragma once

#include "format/delimited/reading.h"

namespace rowsort::format {

// The reading has a header only if the table does, or if one must be shown to lack the keys.
Head table_head(const Extent& input, const Hints& hints, Reading reading);

// For messages: "it is ...".
std::string describe_table(const Dialect& dialect);

}  // namespace rowsort::format
