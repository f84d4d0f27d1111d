// The first step of a call: its sources as seekable inputs.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/monitor.h"
#include "io/input/input.h"
#include "io/input/loader.h"
#include "io/input/spool.h"
#include "pipeline/request.h"
#include "rowsort/rowsort.h"
#include "table/growing_pipe.h"

namespace rowsort::api {

class Inputs {
 public:
  // Lists the folders and checks the paths, but reads nothing. `target` may be null. The rest must
  // outlive it.
  Inputs(std::span<const Source> sources, const Target* target, const Options& options,
         pipeline::Request& request, Monitor& monitor, bool takes_parquet = false);

  // Reads what must be spooled, and rewrites a job as a table. The request follows both.
  void load(bool will_sort);
  // The same, but it makes no temporary file. If one would be needed it returns false, having freed
  // what it read; load() or open_streams() may then follow, provided that can_be_read_again().
  [[nodiscard]] bool load_within_memory();
  // Instead, reads only the first lines of those. load() may follow, on the same condition.
  void open_streams();

  // Those given, with each folder's files in its place. There is one for each of all().
  [[nodiscard]] std::span<const Source> sources() const { return sources_; }
  // Whether every source is a buffer, or the path of a regular file.
  [[nodiscard]] bool can_be_read_again() const;
  [[nodiscard]] const io::Inputs& all() const { return inputs_; }
  // Its index, or else 0. The output is stored as it is.
  [[nodiscard]] std::size_t first_with_rows() const;
  // What was done while the only input arrived, or null.
  [[nodiscard]] table::GrowingPipe* pipe() { return pipe_ ? &*pipe_ : nullptr; }

 private:
  void list_folders(const Target* target);
  void load_all(io::Loader& loader);
  void load_only_source(io::Loader& loader, bool will_sort);

  std::vector<Source> listed_;  // what `sources_` views, if a folder was given
  std::span<const Source> sources_;
  const Options& options_;
  pipeline::Request& request_;
  Monitor& monitor_;
  bool takes_parquet_;
  io::Spool spool_;
  io::Inputs inputs_;
  std::optional<table::GrowingPipe> pipe_;  // last, since its thread reads the spool
};

}  // namespace rowsort::api
