// The last step of a sort: its target as one file, or as a folder of them.
#pragma once

#include <memory>
#include <span>

#include "api/calls.h"
#include "table/text_writer.h"

namespace rowsort::api {

// If it is destroyed before commit(), a file or a folder leaves no trace.
class SortOutput : public table::TableTarget {
 public:
  // Before the first writer: the input that the output is stored as, and its source. The input may
  // be empty.
  virtual void take_after(const io::Input& first, const Source& source) = 0;
  // Instead, for Parquet: throws if the target is named for another format.
  virtual void expect_parquet() {}
  // After that, as ParquetCall::open_file.
  virtual io::Output& open_parquet() = 0;
  // It may add a warning.
  virtual void commit(Report& report) = 0;
};

// Each throws at once if the target cannot be written. The references must outlive it.
std::unique_ptr<SortOutput> open_file_output(const Target& target, std::span<const Source> sources,
                                             const pipeline::Request& request,
                                             const OpenOutput& open_output, Monitor& monitor);
std::unique_ptr<SortOutput> open_folder_output(const Target& target,
                                               const pipeline::Request& request, Monitor& monitor);

}  // namespace rowsort::api
