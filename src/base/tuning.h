// What one sort may use, and every size threshold that follows from it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/bytes.h"

namespace rowsort {

inline constexpr std::uint64_t kMinBudget = 32 * kMiB;
// Of any budget, for the program and its libraries, and the buffers of io/.
inline constexpr std::uint64_t kFixedBytes = 8 * kMiB;
inline constexpr std::uint64_t kMaxRowBytes = 256 * kMiB;

// How a budget is spent. Only the limits can change the result, so tests set tiny values.
struct Tuning {
  std::uint64_t table_bytes = 0;
  unsigned threads = 1;
  unsigned codec_threads = 1;       // for an archive that is read or written
  std::uint64_t decoder_bytes = 0;  // for the archives that are read beside the first
  std::string temp_dir;
  std::uint64_t spool_bytes = 0;  // the most that a spool may keep in memory
  std::uint64_t memory = 0;       // for all that follows
  std::uint64_t row_limit = 0;
  std::uint64_t held_limit = 0;  // for Budget::held
  std::uint64_t tree_limit = 0;  // for the rows of a tree by id and parent

  std::uint64_t sample_bytes = 0;
  std::uint64_t sample_chunk_bytes = 64 * kKiB;  // one small buffer, reused, spares page faults
  std::size_t first_sample_buckets = 0;          // enough rows to guess types
  std::size_t windows_per_thread = 256;          // fewer take less time than starting one

  std::uint64_t chunk_bytes = 0;
  std::uint64_t overhang_bytes = 0;  // read past a chunk, for the row that crosses its end
  std::uint64_t keyed_bytes = 0;     // the most that a thread holds in keys and row bounds
  std::uint64_t buffer_bytes = 0;    // all the threads' buffers while they partition
  std::uint32_t batch_rows = 0;

  std::uint64_t head_start_bytes = 16 * kMiB;  // of a pipe, before its first rows are partitioned
  std::uint64_t min_patched_bytes = 2 * kMiB;  // a smaller table is held even if nearly sorted
  std::uint64_t rows_per_stray = 16;           // the fewest in a table that is nearly sorted
  std::uint64_t stray_bytes = 0;
  std::uint64_t min_referenced_row = 32 * kKiB;  // rows this long in the mean are read twice
  std::uint64_t min_mapped_row = 64;             // and so are these, from a file that is mapped
  std::uint64_t min_mapped_bytes = 8 * kMiB;
  std::uint64_t min_cut_row = 256;  // the keys of shorter rows are kept whole
  std::uint64_t min_cut_bytes = kMiB;
  std::size_t key_prefix_bytes = 0;  // that others are cut to; 0 leaves it to a sample

  std::uint64_t bucket_bytes = 768 * kKiB;  // with what sorting it takes; fits most L2 caches
  std::size_t max_buckets = 0;
  std::uint64_t page_bytes = 2 * kMiB;  // a huge page
  std::uint64_t slab_bytes = 128 * kMiB;
  std::uint64_t stripe_bytes = 256 * kKiB;  // are spilled in one write
  unsigned spill_files = 1;
  std::uint64_t spill_table_bytes = 0;          // for tables of slices that need not be read back
  std::uint64_t repartition_bytes = 64 * kMiB;  // kept free to divide a large bucket
};

// How a test has the last word on a sort's tuning.
using AdjustTuning = std::function<void(Tuning&)>;

struct Budget {
  std::uint64_t memory = 0;
  unsigned threads = 1;
  std::string temp_dir{};
  std::uint64_t spooled = 0;  // the part of `memory` that holds spooled input
  std::uint64_t held = 0;     // the part that holds lists of values and the record of each input
  AdjustTuning adjust{};
  std::uint64_t lent = 0;  // the part that lend() has given away

  // A budget for one thread's work beside the sort, with `bytes` of this one's memory.
  Budget lend(std::uint64_t bytes) {
    lent += bytes;
    return {.memory = kFixedBytes + bytes, .temp_dir = temp_dir, .adjust = adjust};
  }
};

struct Workload {
  std::uint64_t bytes = 0;
  std::uint64_t mean_row_bytes = 1;
  std::size_t keys = 1;
  std::size_t inputs = SIZE_MAX;  // at most
};

// The spool's share, the codec's threads and the first two limits do not depend on the workload.
Tuning tune(const Budget& budget, const Workload& workload = {});

}  // namespace rowsort
