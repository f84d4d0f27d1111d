// --presorted: merges inputs that are each in order, as they arrive and with no temporary file.
#pragma once

#include "io/input/input.h"
#include "pipeline/request.h"
#include "rowsort/report.h"
#include "table/text_writer.h"

namespace rowsort::table {

// `inputs` come from io::open_streams(). Rows may have been written when it throws.
Report merge_presorted(const pipeline::Request& request, const io::Inputs& inputs, Monitor& monitor,
                       TableTarget& target);

}  // namespace rowsort::table
