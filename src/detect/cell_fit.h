// Key types, as detection needs them to tell a header from data.
#pragma once

#include "format/hints.h"

namespace rowsort::detection {

// See format::Hints::fit.
format::Fit fit_cell(std::span<const std::string> column, std::string_view cell);

}  // namespace rowsort::detection
