#pragma once

#include <span>

#include "engine/request.h"
#include "io/input.h"
#include "io/monitor.h"
#include "io/spool.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

// The pipeline's first step: sources as the engine's inputs.
class OpenedTable {
 public:
  // Checks the options and paths, and reads nothing. `target` may be null.
  OpenedTable(std::span<const Source> sources, const Target* target, const Options& options);

  // Reads what must be spooled. `sources` and `options` must still be alive.
  void open();

  engine::Request request;
  io::Monitor monitor;

  [[nodiscard]] const io::Inputs& inputs() const { return inputs_; }
  // How the output is to be stored.
  [[nodiscard]] const io::Encoding& encoding() const;

 private:
  std::span<const Source> sources_;
  const Options& options_;
  io::Spool spool_;
  io::Inputs inputs_;
};

}  // namespace rowsort::api
