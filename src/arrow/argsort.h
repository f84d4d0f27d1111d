// The order of the rows of a table in memory: the driver, with columns as its source.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "arrow/frame_plan.h"
#include "arrow/frame_reader.h"
#include "base/monitor.h"
#include "pipeline/request.h"

namespace rowsort::arrow {

struct Ordering {
  std::uint64_t rows = 0;  // that the request selects
  std::vector<std::string> warnings;
};

// Fills the start of `order`, which has room for every row.
Ordering argsort(const pipeline::Request& request, const FramePlan& plan, Monitor& monitor,
                 std::span<RowNumber> order);

}  // namespace rowsort::arrow
