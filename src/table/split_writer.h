// --split-by and --split-rows: writes the rows that one file would have had to a folder of them.
#pragma once

#include <memory>

#include "table/split_files.h"
#include "table/text_writer.h"

namespace rowsort::table {

// It writes at least one file, and leaves the folder to be committed. What `table` refers to, and
// the other references, must outlive it.
std::unique_ptr<ops::Writer> open_split_writer(const TableWriter::Contents& table,
                                               SplitFiles& files, Monitor& monitor);

}  // namespace rowsort::table
