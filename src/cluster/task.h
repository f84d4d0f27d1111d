// What every stage on an executor starts from.
#pragma once

#include <cstdint>

#include "base/monitor.h"
#include "cluster/shipped.h"
#include "pipeline/request.h"
#include "rowsort/options.h"
#include "table/planner.h"

namespace rowsort::cluster {

// A machine runs a task on each core, so unless the options say otherwise, a task has one thread
// and one core's share of the usual memory.
Options with_task_defaults(Options options);

struct Task {
  Task(const Options& given, DistributedPlan plan);

  // For work on this many bytes of rows.
  [[nodiscard]] Tuning tuning(std::uint64_t bytes) const {
    return table::tuning_for(request.budget, shipped.format->head(), shipped.key, bytes);
  }
  // It points to `source`.
  [[nodiscard]] pipeline::RowSet rows_of(const table::TextSource& source) const {
    return {{&source}, shipped.key, tuning(source.size()), shipped.keyed_bytes_per_byte};
  }
  // With no source.
  [[nodiscard]] table::Layout layout() const {
    return {shipped.format, shipped.first_name, shipped.key.rules.encoding};
  }

  Options options;
  pipeline::Request request;
  Monitor monitor;
  DistributedPlan shipped;
};

}  // namespace rowsort::cluster
