// The first step of a call: its sources as seekable inputs.
#pragma once

#include <optional>
#include <span>

#include "base/monitor.h"
#include "io/input/input.h"
#include "io/input/spool.h"
#include "pipeline/request.h"
#include "rowsort/rowsort.h"
#include "table/growing_pipe.h"

namespace rowsort::api {

class Inputs {
 public:
  // Checks the paths, and reads nothing. `target` may be null. The rest must outlive it.
  Inputs(std::span<const Source> sources, const Target* target, const Options& options,
         pipeline::Request& request, Monitor& monitor);

  // Reads what must be spooled, and rewrites a job as a table. The request follows both.
  void load(bool will_sort);
  // Instead, reads only the first lines of those.
  void open_streams();

  [[nodiscard]] const io::Inputs& all() const { return inputs_; }
  // Or else the first. The output is stored as it is.
  [[nodiscard]] const io::Input& first_with_rows() const;
  // What was done while the only input arrived, or null.
  [[nodiscard]] table::GrowingPipe* pipe() { return pipe_ ? &*pipe_ : nullptr; }

 private:
  std::span<const Source> sources_;
  const Options& options_;
  pipeline::Request& request_;
  Monitor& monitor_;
  io::Spool spool_;
  io::Inputs inputs_;
  std::optional<table::GrowingPipe> pipe_;  // last, since its thread reads the spool
};

}  // namespace rowsort::api
