// The reading that needs no evidence: every line is a row.
#pragma once

#include "format/candidate.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format {

void propose_list(const Extent& input, const Hints& hints, std::size_t max_rows, Candidates& all);

}  // namespace rowsort::format
