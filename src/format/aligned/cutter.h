// Cuts the wanted cells out of an aligned table's rows.
#pragma once

#include <memory>
#include <vector>

#include "format/aligned/grid.h"
#include "format/format.h"

namespace rowsort::format {

// Indexes into Anomalies.
enum AlignedAnomaly { kGuessedRows, kStrayLines, kElidedRows, kJoinedRows };

// `head` and `table` must outlive it.
std::unique_ptr<CellCutter> make_aligned_cutter(const Head& head, const AlignedTable& table,
                                                std::vector<Wanted> wanted);

}  // namespace rowsort::format
