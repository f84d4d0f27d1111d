// --rank and --count: the sink that adds numbers to each row, and writes it.
#pragma once

#include <memory>

#include "format/appender.h"
#include "plan/request.h"
#include "sort/sorter.h"

namespace rowsort::ops {

// It needs boundaries, and under --count the rows' counts. It adds to `written`.
std::unique_ptr<sorting::Sink> make_numbering_sink(const plan::Selection& selection,
                                                   format::CellAppender& appender,
                                                   io::Output& output, std::uint64_t& written);

}  // namespace rowsort::ops
