// Sorts, checks or explains inputs of text: detects their layout, and gives its rows to the driver.
#pragma once

#include "base/monitor.h"
#include "io/input/input.h"
#include "pipeline/request.h"
#include "table/growing_pipe.h"
#include "table/text_writer.h"

namespace rowsort::table {

// One table, or one document with several.
struct Table {
  const pipeline::Request& request;
  const io::Inputs& inputs;
  Monitor& monitor;
};

// Writes nothing until every row has been read and accepted. `pipe` may be null.
Report sort(const Table& table, GrowingPipe* pipe, TableTarget& target);
Report check(const Table& table);
Report explain(const Table& table);

}  // namespace rowsort::table
