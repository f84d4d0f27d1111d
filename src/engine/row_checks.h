#pragma once

#include <cstdint>

#include "engine/findings.h"
#include "engine/plan.h"
#include "table/scanner.h"

namespace rowsort::engine {

// Counts the batch's rows, and notes those that are ragged or repeat the header.
void check_rows(const Plan& plan, const table::RowBatch& batch, std::uint64_t text_place,
                Findings& findings);

}  // namespace rowsort::engine
