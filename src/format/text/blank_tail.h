// A spreadsheet may save a million rows of nothing but delimiters. This passes over them quickly.
#pragma once

#include "format/head.h"
#include "format/text/window.h"

namespace rowsort::format {

// Some of the blank rows with which `rows` end: nearly all, if there are very many.
Footer find_blank_tail(const Extent& rows, const Dialect& dialect);

}  // namespace rowsort::format
