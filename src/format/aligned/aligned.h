// What commands print for people to read: columns that line up on a terminal, with blanks between
// them or in a box. Names and cells may hold blanks, or be empty.
#pragma once

#include "format/candidate.h"
#include "format/format.h"

namespace rowsort::format {

std::optional<Head> detect_boxed(const Extent& input, const Hints& hints, std::size_t max_rows);
void propose_spaced(const Extent& input, const Hints& hints, std::size_t max_rows, Candidates& all);
std::unique_ptr<const Format> open_aligned(Head head);

}  // namespace rowsort::format
