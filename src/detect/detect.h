// Chooses how to read an input. Each format proposes candidates from one sample of it, and the one
// with the best evidence wins. A list is the candidate that needs none.
#pragma once

#include "format/head.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::detection {

// `input` must not be empty. It looks at no more than `max_rows` rows.
format::Head detect(const format::Extent& input, format::Hints hints,
                    std::size_t max_rows = format::kHeadRows);

}  // namespace rowsort::detection
