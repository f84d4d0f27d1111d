// Reads an aligned table's rows: their cells, and what stays below them.
#pragma once

#include <memory>
#include <vector>

#include "format/aligned/grid.h"
#include "format/format.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format {

// Indexes into Anomalies.
enum AlignedAnomaly { kGuessedRows, kStrayLines, kElidedRows, kJoinedRows };

// `head` must outlive it.
std::unique_ptr<CellCutter> make_aligned_cutter(const Head& head, std::vector<Wanted> wanted);

// The closing rule of a box, and what follows it, stay whatever the hints say.
Footer find_aligned_footer(const AlignedTable& table, const Dialect& dialect, const Extent& rows,
                           const Hints& hints);

}  // namespace rowsort::format
