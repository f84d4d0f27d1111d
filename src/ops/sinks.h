// What becomes of sorted rows: a chain of sinks that select among them, number them, and then write
// them.
#pragma once

#include <cstdint>
#include <memory>

#include "format/appender.h"
#include "io/output/output.h"
#include "ops/distinct_rows.h"
#include "plan/request.h"
#include "sort/sorter.h"

namespace rowsort::ops {

// What that chain needs of a sorter.
sorting::Demand demand_of(const plan::Selection& selection);

// How the chain treats the rows of one table.
struct RowHandling {
  format::RowContent content{};              // see content_to_compare()
  format::CellAppender* appender = nullptr;  // null unless the selection adds columns
  bool counts_subtrees = false;  // payloads end with their counts of rows, which are not written
};

// It adds to `written` the rows that reach `output`.
std::unique_ptr<sorting::Sink> make_sink(const plan::Selection& selection, RowHandling handling,
                                         Monitor& monitor, io::Output& output,
                                         std::uint64_t& written);

}  // namespace rowsort::ops
