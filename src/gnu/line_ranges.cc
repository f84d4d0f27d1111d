#include "gnu/line_ranges.h"

#include <algorithm>
#include <memory>
#include <utility>

#include "base/buffer.h"
#include "gnu/input_file.h"
#include "io/input/file_pool.h"
#include "io/os/machine.h"

namespace rowsort::gnu {

Resources::Resources(const Settings& settings, const AdjustTuning& adjust)
    : settings_(settings),
      budget_{.memory = kMinBudget,
              .temp_dir = settings.temp_dir ? *settings.temp_dir : io::default_temp_dir(),
              .adjust = adjust},
      spool_(std::min(tune(budget_).spool_bytes, 256 * kKiB), budget_.temp_dir) {}

void Resources::widen() {
  if (std::exchange(is_wide_, true)) return;
  const std::uint64_t usable = io::usable_memory();
  const std::uint64_t cores = io::usable_cores();
  const auto threads = static_cast<unsigned>(std::min(settings_.threads.value_or(cores), cores));
  // Scripts often ask for more than there is, since GNU sort takes only what it needs.
  const std::uint64_t memory = std::min(settings_.memory.value_or(usable / 2), usable / 4 * 3);
  budget_.memory = std::max(memory, kMinBudget);
  budget_.threads = 1 + io::affordable_threads(threads - 1);
  spool_.allow(tune(budget_).spool_bytes);
}

void spool_lines(InputFile& file, char terminator, Resources& resources) {
  io::Spool& spool = resources.spool();
  char last = terminator;
  Bytes block;
  for (;;) {
    if (spool.room().empty()) resources.widen();
    const std::span<char> room = spool.room();
    if (room.empty()) block.resize(256 * kKiB);
    const std::span<char> into = room.empty() ? std::span<char>(block) : room;
    const std::size_t size = file.read(into);
    if (size == 0) break;
    last = into[size - 1];
    room.empty() ? spool.append({into.data(), size}) : spool.extend(size);
  }
  if (last != terminator) spool.append({&terminator, 1});
}

io::Inputs open_ranges(std::span<const std::string> names, char terminator, Resources& resources) {
  const auto pool = std::make_shared<io::FilePool>();
  const io::Spool& spool = resources.spool();
  io::Inputs inputs;
  std::uint64_t listed = 0;  // of the spool
  const auto list_spooled = [&] {
    if (spool.size() == listed) return;
    inputs.push_back(io::spooled_input({}, spool, listed, {}));
    listed = spool.size();
  };
  for (const std::string& name : names) {
    InputFile file(name);
    if (auto input = file.in_place(pool)) {
      resources.widen();
      list_spooled();
      inputs.push_back(std::move(input));
    } else {
      spool_lines(file, terminator, resources);
    }
  }
  list_spooled();
  return inputs;
}

}  // namespace rowsort::gnu
