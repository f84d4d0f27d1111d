// Writes a JSON array's sorted elements between the gaps of the input, each in its old place.
#pragma once

#include "format/format.h"

namespace rowsort::format {

// See Format::row_output(). Rows come with the gaps that followed them. If `is_uniform`, those are
// all the head's line end; if not, the inputs are read again for theirs.
std::unique_ptr<io::Output> open_gap_writer(const Format& format, std::vector<Extent> rows,
                                            bool is_uniform, io::Output& output);

}  // namespace rowsort::format
