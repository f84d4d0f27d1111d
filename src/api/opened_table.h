// The pipeline's first step: sources as seekable inputs.
#pragma once

#include <optional>
#include <span>

#include "api/head_start.h"
#include "base/monitor.h"
#include "io/input/input.h"
#include "io/input/spool.h"
#include "io/input/stream_input.h"
#include "plan/request.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

// Where spooling gives up on a row.
io::LineLimit line_limit(const Tuning& tuning, const Options& options);

class OpenedTable {
 public:
  // Checks the options and paths, and reads nothing. `target` may be null.
  OpenedTable(std::span<const Source> sources, const Target* target, const Options& options,
              const AdjustTuning& adjust);

  // Reads what must be spooled. `sources` and `options` must still be alive.
  void open(bool sorts);
  // Instead, reads only the first lines of those.
  void open_streams();

  plan::Request request;
  Monitor monitor;

  [[nodiscard]] const io::Inputs& inputs() const { return inputs_; }
  // After open().
  [[nodiscard]] HeadStart& head_start() { return *head_start_; }
  // Or else the first. The output is stored as it is.
  [[nodiscard]] const io::Input& first_with_rows() const;

 private:
  std::span<const Source> sources_;
  const Options& options_;
  io::Spool spool_;
  io::Inputs inputs_;
  std::optional<HeadStart> head_start_;  // last, since its thread reads the spool
};

}  // namespace rowsort::api
