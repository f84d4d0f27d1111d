// Linked into a copy of the command, so that its cases also run through every hard path.
#include "engine/tuning.h"

namespace rowsort::testing {
namespace {

void shrink(engine::Tuning& tuning) {
  // Sizes follow the table's, so that a large one does not take minutes.
  const std::uint64_t unit = 16 + tuning.table_bytes / 200;
  tuning.threads = 3;
  tuning.chunk_bytes = unit;
  tuning.overhang_bytes = 8;
  tuning.bucket_bytes = 8 * unit;
  tuning.most_buckets = 3 + tuning.table_bytes / 20'000;
  tuning.sample_bytes = 4 * unit;
  tuning.dealer_bytes = 0;
  tuning.memory = 4 * unit;
}

[[maybe_unused]] const bool kInstalled = (engine::adjust_every_tuning(shrink), true);

}  // namespace
}  // namespace rowsort::testing
