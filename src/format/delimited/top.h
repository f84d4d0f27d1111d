// Decides which of a table's first rows stay on top: titles, comments, the header and its units.
#pragma once

#include "format/head.h"
#include "format/hints.h"
#include "format/text/outline.h"

namespace rowsort::format {

// `head` has its dialect, and any header.
void find_top(const Extent& input, const Outline& outline, const Hints& hints, Head& head);

// Where the rows begin in a later input, whose header is given if the first input has one.
std::uint64_t find_later_top(const Extent& input, const std::optional<Header>& header,
                             const Hints& hints, const Head& first);

}  // namespace rowsort::format
