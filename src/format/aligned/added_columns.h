// The columns that --rank and --count add to an aligned table: each follows a tab, in the first
// line of a row's cells.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "format/aligned/grid.h"
#include "format/appender.h"
#include "format/head.h"

namespace rowsort::format {

// Makes them columns of a table that was found without them.
void read_added_columns(std::span<const std::string> names, AlignedTable& table);

// `head` and `table` must outlive it.
std::unique_ptr<CellAppender> make_aligned_appender(const Head& head, const AlignedTable& table,
                                                    std::span<const std::string> names);

}  // namespace rowsort::format
