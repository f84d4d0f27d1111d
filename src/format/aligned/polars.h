// Polars wraps a long cell onto more lines, and draws nothing between one row and the next.
#pragma once

#include <string>

#include "format/aligned/grid.h"
#include "format/aligned/line_sample.h"

namespace rowsort::format {

// If Polars drew the box, which has a header, joins the lines of its names and of its rows. Throws
// if it cannot tell where those start.
void unwrap_polars_table(LineSample& lines, const std::string& input_name, AlignedTable& table);

}  // namespace rowsort::format
