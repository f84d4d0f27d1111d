// An output that replaces a file only if that changes it.
#pragma once

#include <memory>

#include "base/monitor.h"
#include "io/output/output.h"
#include "rowsort/streams.h"

namespace rowsort::io {

// As open_output() onto `file`, the path of a regular file, but nothing is opened for writing
// while the bytes agree with the file's content. One that lacks only a last line end agrees.
// Call it before the file is read: one that changes after that is not replaced.
// The references must outlive it. commit() sets `is_replaced` if it replaces the file.
std::unique_ptr<Output> open_replacement(const Source& file, unsigned threads, Monitor* monitor,
                                         bool& is_replaced);

}  // namespace rowsort::io
