#include "gnu/resources.h"

#include <algorithm>
#include <utility>

#include "base/buffer.h"
#include "io/os/machine.h"

namespace rowsort::gnu {

Resources::Resources(const Settings& settings, const AdjustTuning& adjust)
    : settings_(settings),
      budget_{.memory = kMinBudget,
              .temp_dir = settings.temp_dir ? *settings.temp_dir : io::default_temp_dir(),
              .adjust = adjust},
      spool_(std::make_unique<io::Spool>(std::min(tune(budget_).spool_bytes, 256 * kKiB),
                                         budget_.temp_dir)) {}

void Resources::widen() {
  if (std::exchange(is_wide_, true)) return;
  const std::uint64_t usable = io::usable_memory();
  const std::uint64_t cores = io::usable_cores();
  const auto threads = static_cast<unsigned>(std::min(settings_.threads.value_or(cores), cores));
  // Scripts often ask for more than there is, since GNU sort takes only what it needs.
  const std::uint64_t memory = std::min(settings_.memory.value_or(usable / 2), usable / 4 * 3);
  budget_.memory = std::max(memory, kMinBudget);
  budget_.threads = 1 + io::affordable_threads(threads - 1);

  Bytes spooled(spool_->size());
  spool_->read_at(0, spooled);
  spool_ = std::make_unique<io::Spool>(tune(budget_).spool_bytes, budget_.temp_dir);
  spool_->append(spooled.view());
}

}  // namespace rowsort::gnu
