#pragma once

#include "base/tuning.h"
#include "support/random.h"

namespace rowsort::testing {

// Every threshold, small enough that a small table falls on either side of it.
inline AdjustTuning tiny_tuning(Random& random) {
  return [seed = random.below(UINT32_MAX)](Tuning& tuning) {
    Random choice(seed);
    tuning.threads = choice.pick({1, 2, 3, 5});
    tuning.spool_bytes = choice.pick({0, 2000, 1'000'000});
    tuning.memory = choice.pick({5000, 30'000, 200'000, 10'000'000});
    tuning.sample_bytes = choice.pick({200, 3000, 100'000});
    tuning.sample_chunk_bytes = choice.pick({100, 65'536});
    tuning.first_sample_buckets = choice.pick({1, 64});
    tuning.windows_per_thread = choice.pick({2, 256});
    tuning.chunk_bytes = choice.pick({23, 200, 1500, 20'000});
    tuning.overhang_bytes = choice.pick({1, 50, 1000});
    tuning.keyed_bytes = choice.pick({1000, 1'000'000});
    tuning.buffer_bytes = 1000;
    tuning.batch_rows = choice.pick({1, 7, 512});
    tuning.bucket_bytes = choice.pick({100, 2000, 50'000});
    tuning.max_buckets = choice.pick({1, 2, 7, 100});
    tuning.page_bytes = choice.pick({160, 1000, 2'000'000});
    tuning.slab_bytes = choice.pick({500, 100'000'000});
    tuning.stripe_bytes = choice.pick({700, 262'144});
    tuning.repartition_bytes = choice.pick({1000, 10'000'000});
    tuning.spill_table_bytes = choice.pick({0, 500, 1'000'000});
    tuning.head_start_bytes = choice.pick({400, 3000});
    tuning.min_patched_bytes = choice.pick({0, 10'000'000});
    tuning.rows_per_stray = choice.pick({1, 1, 3});
    tuning.stray_bytes = choice.pick({20'000, 100'000'000, 100'000'000});
    tuning.min_referenced_row = choice.pick({1, 32'768, 32'768});
    tuning.min_mapped_row = 1;
    tuning.min_mapped_bytes = choice.pick({0, 10'000'000});
    tuning.min_cut_row = choice.pick({1, 256});
    tuning.min_cut_bytes = 0;
    tuning.key_prefix_bytes = choice.pick({0, 1, 3, 9, 20});
    tuning.spill_files = choice.pick({1, 3});
  };
}

}  // namespace rowsort::testing
