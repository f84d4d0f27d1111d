// The rows that stay in place around the sorted ones.
#pragma once

#include <memory>

#include "format/appender.h"
#include "io/output/output.h"
#include "plan/layout.h"
#include "plan/remarks.h"
#include "plan/request.h"

namespace rowsort::ops {

// A table that has been read, or is being merged. The references must outlive its frame.
struct Framed {
  const plan::Request& request;
  const plan::Layout& layout;
  const keys::KeyPlan& key;
  const plan::Remarks& remarks;
};

// Writes the top at once, with the headings of `appender` unless that is null. It then takes the
// sorted rows, and writes the rest on commit(), which it does not pass on.
std::unique_ptr<io::Output> open_frame(const Framed& table, const format::Anomalies& found,
                                       const format::CellAppender* appender, io::Output& output);

}  // namespace rowsort::ops
