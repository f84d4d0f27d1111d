#include "cluster/task.h"

#include <algorithm>

#include "api/request.h"
#include "io/machine.h"

namespace rowsort::cluster {

Options with_task_defaults(Options options) {
  options.threads = std::max(options.threads, 1U);
  if (options.memory == 0) {
    const unsigned tasks = std::max(io::usable_cores() / options.threads, 1U);
    options.memory = std::max(io::usable_memory() / 2 / tasks, engine::kLeastBudget);
  }
  return options;
}

Task::Task(const Options& given, Blueprint shipped)
    : options(with_task_defaults(given)),
      request(api::make_request(options)),
      monitor(options),
      blueprint(std::move(shipped)) {
  request.hints.tabs_are_unquoted = blueprint.tabs_are_unquoted;
}

engine::Tuning Task::tuning(std::uint64_t bytes) const {
  const engine::Plan& plan = blueprint.plan;
  return engine::tune(request.budget,
                      {bytes, plan.mean_row_bytes, std::max<std::size_t>(plan.keys.size(), 1)});
}

}  // namespace rowsort::cluster
