// What tells the rows of a table in memory apart, under `unique` with no key.
#pragma once

#include "format/format.h"
#include "frames/frame_plan.h"

namespace rowsort::frames {

// It takes a row's number, as the sorter holds it. `plan` must outlive it.
format::RowContent row_content(const FramePlan& plan);

}  // namespace rowsort::frames
