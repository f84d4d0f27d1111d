#pragma once

#include <cstdint>

#include "cluster/shipped.h"
#include "engine/request.h"
#include "io/monitor.h"
#include "rowsort/options.h"

namespace rowsort::cluster {

// A machine runs a task on each core, so unless the options say otherwise, a task has one thread
// and one core's share of the usual memory.
Options with_task_defaults(Options options);

// What every stage on an executor starts from.
struct Task {
  Task(const Options& given, Blueprint shipped);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  // For work on this many bytes of rows.
  [[nodiscard]] engine::Tuning tuning(std::uint64_t bytes) const;

  Options options;
  engine::Request request;
  io::Monitor monitor;
  Blueprint blueprint;
};

}  // namespace rowsort::cluster
