#include "gnu/line_ranges.h"

#include <unistd.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/buffer.h"
#include "gnu/input_file.h"
#include "io/input/file_pool.h"
#include "io/os/machine.h"

namespace rowsort::gnu {
namespace {

// The size of a smaller file may be a guess, as in /proc and /sys.
constexpr off_t kMinInPlace = 128 * kKiB;

bool stays_in_place(const InputFile& file) {
  const bool has_descriptors = sysconf(_SC_OPEN_MAX) > 2 * std::int64_t{io::FilePool::kMaxOpen};
  return S_ISREG(file.status().st_mode) && has_descriptors &&
         file.status().st_size - lseek(file.descriptor(), 0, SEEK_CUR) >= kMinInPlace;
}

std::unique_ptr<io::Input> in_place(InputFile& file, const std::shared_ptr<io::FilePool>& pool) {
  const io::FileLabel label = file.label();
  const io::FileVersion version(file.descriptor(), file.status(), label);
  const off_t size = file.status().st_size;
  if (io::Descriptor descriptor = file.release()) {
    const std::size_t number = pool->add(std::move(descriptor), label, version);
    return io::make_input({}, size, {}, [=](std::uint64_t offset, std::span<char> into) {
      pool->read_at(number, offset, into);
    });
  }
  // Others share the position of standard input: some may have read before, and some may after.
  const off_t begin = lseek(STDIN_FILENO, 0, SEEK_CUR);
  lseek(STDIN_FILENO, size, SEEK_SET);
  return io::make_input({}, size - begin, {}, [=](std::uint64_t offset, std::span<char> into) {
    version.read_at(STDIN_FILENO, begin + offset, into, label);
  });
}

}  // namespace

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

void spool_lines(InputFile& file, char terminator, Resources& resources) {
  char last = terminator;
  Bytes block;
  for (;;) {
    if (resources.spool().room().empty()) resources.widen();
    io::Spool& spool = resources.spool();
    const std::span<char> room = spool.room();
    if (room.empty()) block.resize(256 * kKiB);
    const std::span<char> into = room.empty() ? std::span<char>(block) : room;
    const std::size_t size = file.read(into);
    if (size == 0) break;
    last = into[size - 1];
    room.empty() ? spool.append({into.data(), size}) : spool.extend(size);
  }
  if (last != terminator) resources.spool().append({&terminator, 1});
}

io::Inputs open_ranges(std::span<const std::string> names, char terminator, Resources& resources) {
  const auto pool = std::make_shared<io::FilePool>();
  io::Inputs inputs;
  std::uint64_t listed = 0;  // of the spool
  const auto list_spooled = [&] {
    if (resources.spool().size() == listed) return;
    inputs.push_back(io::spooled_input({}, resources.spool(), listed, {}));
    listed = resources.spool().size();
  };
  for (const std::string& name : names) {
    InputFile file(name);
    if (stays_in_place(file)) {
      resources.widen();
      list_spooled();
      inputs.push_back(in_place(file, pool));
    } else {
      spool_lines(file, terminator, resources);
    }
  }
  list_spooled();
  return inputs;
}

}  // namespace rowsort::gnu
