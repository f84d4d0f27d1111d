#include "cluster/task.h"

#include <algorithm>

#include "api/request.h"
#include "io/os/machine.h"

namespace rowsort::cluster {

Options with_task_defaults(Options options) {
  options.threads = std::max(options.threads, 1U);
  if (options.memory == 0) {
    const unsigned tasks = std::max(io::usable_cores() / options.threads, 1U);
    options.memory = std::max(io::usable_memory() / 2 / tasks, kMinBudget);
  }
  return options;
}

Task::Task(const Options& given, DistributedPlan plan)
    : options(with_task_defaults(given)),
      request(api::make_request(options)),
      monitor(options),
      shipped(std::move(plan)) {
  request.hints.is_retry = shipped.is_retry;
  request.selection.marks_sources = shipped.marks_sources;
}

}  // namespace rowsort::cluster
