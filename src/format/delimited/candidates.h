// The ways to read text as a table: by each delimiter that divides it, by words, and as one column.
#pragma once

#include <string>

#include "format/candidate.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format {

void propose_tables(const Extent& input, const Hints& hints, std::size_t max_rows, Candidates& all);

// Those that divide most of an input's first rows.
std::string find_delimiters(const Extent& input, const Hints& hints);

}  // namespace rowsort::format
