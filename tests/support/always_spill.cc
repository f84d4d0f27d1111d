// A copy of the command that runs its cases through every hard path.
#include "cli/command.h"

namespace rowsort::testing {
namespace {

void shrink(Tuning& tuning) {
  // Sizes follow the table's, so that a large one does not take minutes.
  const std::uint64_t unit = 16 + tuning.table_bytes / 200;
  tuning.threads = 3;
  tuning.chunk_bytes = unit;
  tuning.overhang_bytes = 8;
  tuning.bucket_bytes = 8 * unit;
  tuning.max_buckets = 3 + tuning.table_bytes / 20'000;
  tuning.sample_bytes = 4 * unit;
  tuning.buffer_bytes = 0;
  tuning.stripe_bytes = 3 * unit;
  tuning.spill_files = 2;
  tuning.min_cut_row = tuning.min_cut_bytes = 0;
  tuning.key_prefix_bytes = tuning.table_bytes % 8;
  tuning.spool_bytes = 100;
  tuning.memory = 4 * unit + left_after(tuning.table_bytes, 10'000) / 2;
}

}  // namespace
}  // namespace rowsort::testing

int main(int argc, char** argv) {
  return rowsort::cli::run_command(argc, argv, rowsort::testing::shrink);
}
