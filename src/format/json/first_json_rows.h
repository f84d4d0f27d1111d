// What the first rows of a JSON array or object show.
#pragma once

#include "format/head.h"
#include "format/hints.h"

namespace rowsort::format {

// Sets the names, the default keys, the usual gap and the mean size of a row, in a head that has
// its JsonFacts. Throws if the first of several arrays is a header.
void read_first_json_rows(const Extent& extent, const Hints& hints, Head& head);

}  // namespace rowsort::format
