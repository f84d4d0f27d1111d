// Sorting, checking and explaining a table in memory: the driver, with columns as its source.
#pragma once

#include <span>

#include "arrow/frame_plan.h"
#include "arrow/frame_source.h"
#include "base/monitor.h"
#include "pipeline/driver.h"
#include "pipeline/request.h"
#include "rowsort/report.h"

namespace rowsort::arrow {

// Fills the first Report::rows_written places of each of `columns`, which have room for every row:
// the rows' numbers, and then one for each column that the selection adds.
Report argsort(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor,
               std::span<const std::span<RowNumber>> columns);
Report check(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor);
Report explain(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor);

// Of any Arrow table, without the rows written. `driver` has read it, or is null if it has no rows.
// Throws if a key is undecidable, and as enforce_strict() does.
Report report_on(const pipeline::Request& request, const FramePlan& plan,
                 const pipeline::Driver* driver);

}  // namespace rowsort::arrow
