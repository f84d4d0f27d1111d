// Finds columns from the positions that rows leave blank.
#pragma once

#include <span>
#include <vector>

#include "format/aligned/spaced_grid.h"

namespace rowsort::format {

// `names` are the words of the header, or the dashes below it if `is_ruled`. Words of a header that
// are one blank apart make one name, unless the rows have cells under each. A first column with no
// name has an empty span. With no names, every position that all rows leave blank is a gutter.
std::vector<SpacedColumn> find_spaced_columns(std::span<const Word> names, bool is_ruled,
                                              std::span<const ShownLine> rows);

// Makes one column of those that only one blank separates.
std::vector<SpacedColumn> join_thin_gutters(std::span<const SpacedColumn> columns);

}  // namespace rowsort::format
