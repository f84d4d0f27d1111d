// Chooses how to read an input. Each format proposes candidates from one sample of it, and the one
// with the best evidence wins. A list is the candidate that needs none.
#pragma once

#include "format/head.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::detection {

// `input` must not be empty.
format::Head detect(const format::Extent& input, const format::Hints& hints);

// For format::Hints::fit: key types, as detection needs them to tell a header from data.
format::Fit fit_cell(std::span<const std::string> column, std::string_view cell);

}  // namespace rowsort::detection
