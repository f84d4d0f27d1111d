// The seam for Parquet, which the engine does not decode. A call finds and opens the files and the
// output as it does for text, and then leaves the work to a front end that can.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "base/monitor.h"
#include "io/input/input.h"
#include "io/output/output.h"
#include "pipeline/request.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

enum class Mode : std::uint8_t { kSort, kCheck, kExplain };

struct ParquetCall {
  Mode mode;
  const Options& options;
  const pipeline::Request& request;
  std::span<const Source> given;
  std::span<const Source> sources;  // with each folder's files in its place
  const io::Inputs& inputs;         // for each of those. Any that is not Parquet is empty
  Monitor& monitor;
  // For a sort: the output, or the next part of a split. If it is not called, nothing is written.
  std::function<io::Output&()> open_file{};
  bool is_in_place = false;  // so a file that is in order is to be left as it is
};

// It is called on the thread that called the library. With none, Parquet is refused.
using RunParquet = std::function<Report(const ParquetCall& call)>;

// Whether the inputs are Parquet. Throws if only some are, or if the options are for text.
bool are_parquet(std::span<const Source> sources, const io::Inputs& inputs, const Options& options);

}  // namespace rowsort::api
