#include "base/tuning.h"

#include <algorithm>

namespace rowsort {

Tuning tune(const Budget& budget, const Workload& workload) {
  // A thread's stack and batch buffers, and its encoder for each key.
  constexpr std::uint64_t kThreadBytes = 256 * kKiB;
  constexpr std::uint64_t kKeyBytes = 4 * kKiB;
  constexpr std::uint64_t kCellBytes = 64;
  // The whole table's statistics for a key, and its part of the plan and the report.
  constexpr std::uint64_t kSharedKeyBytes = 3 * kKiB;
  // A chunk needs its own size in text and twice that for keys.
  constexpr std::uint64_t kBytesPerChunkByte = 3;
  constexpr std::uint64_t kMinChunk = 128 * kKiB;
  constexpr std::uint64_t kBestChunk = kMiB;
  constexpr std::size_t kMaxBuckets = 2048;
  // Open files, for the spill and for up to ten inputs.
  constexpr std::size_t kFiles = 18;
  // A thread of BGZF's takes about a tenth of this.
  constexpr std::uint64_t kBudgetPerCodecThread = 16 * kMiB;
  // A smaller slice of a chunk would cost more to find than to read.
  constexpr std::uint64_t kMinSlice = 512;

  Tuning tuning;
  tuning.table_bytes = workload.bytes;
  tuning.temp_dir = budget.temp_dir;
  // In a small budget, memory does more good as buckets.
  tuning.spool_bytes = budget.memory / (budget.memory < 256 * kMiB ? 16 : 3);
  tuning.memory = budget.memory - kFixedBytes - budget.spooled - budget.held - budget.lent;
  tuning.memory -= std::min(left_after(workload.keys, 1) * kSharedKeyBytes, tuning.memory / 2);
  tuning.row_limit = std::min(budget.memory / 8, kMaxRowBytes);
  tuning.held_limit = budget.memory / 3;
  tuning.codec_threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(budget.memory / kBudgetPerCodecThread, 1, budget.threads));
  // Little, since malloc keeps what the libraries free, and the sort then lacks it.
  tuning.decoder_bytes = budget.memory / 16;

  // A chunk is read with enough to hold the row that crosses its end, so long rows set a least
  // size.
  const std::uint64_t row = workload.mean_row_bytes;
  const std::uint64_t long_overhang = std::min(row + row / 4, tuning.row_limit / 4 * 3);
  const bool has_long_rows = long_overhang > kMinChunk / 2;
  const std::uint64_t extra = has_long_rows ? long_overhang : 0;
  // A large table gains more from many buckets than from many threads with small chunks.
  const std::uint64_t min_chunk =
      std::min(std::max({kMinChunk, extra, std::min(workload.bytes / 256, kBestChunk / 2)}),
               tuning.row_limit / 4);

  const std::uint64_t for_threads = tuning.memory / 4;
  // Few rows a batch would make the cost of each key's batch count, in a very wide table.
  const std::size_t keys = std::max<std::size_t>(workload.keys, 1);
  const bool has_many_keys = keys > 128;
  const std::uint64_t cells = for_threads / budget.threads / (8 * kCellBytes);
  tuning.batch_rows = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(
      std::max(16384 / keys, std::min<std::uint64_t>(cells / keys, 128)), 4, 512));
  const std::uint64_t fixed = kThreadBytes + keys * kKeyBytes + kBytesPerChunkByte * extra +
                              left_after(tuning.batch_rows * keys, 16384) * kCellBytes;
  const std::uint64_t affordable = for_threads / (fixed + kBytesPerChunkByte * min_chunk);
  const std::uint64_t useful = workload.bytes / kMinChunk;
  tuning.threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(std::min(affordable, useful), 1, budget.threads));

  const std::uint64_t largest =
      left_after(for_threads / tuning.threads, fixed) / kBytesPerChunkByte;
  const std::uint64_t wanted =
      std::max({std::min(kBestChunk, workload.bytes / (std::uint64_t{4} * tuning.threads)),
                has_long_rows ? 4 * extra : 16 * row, has_many_keys ? tuning.batch_rows * row : 0});
  tuning.chunk_bytes =
      std::max(min_chunk, std::min({wanted, largest, (tuning.row_limit - extra) / 2}));
  tuning.overhang_bytes =
      std::max(extra, std::min(tuning.chunk_bytes / 32 + 4 * row, tuning.chunk_bytes / 2));
  tuning.keyed_bytes = 2 * tuning.chunk_bytes;
  tuning.buffer_bytes = tuning.threads * (fixed + kBytesPerChunkByte * tuning.chunk_bytes) +
                        (tuning.threads - 1) * tuning.stripe_bytes;
  tuning.spill_files = static_cast<unsigned>(std::min<std::size_t>(
      tuning.threads, kFiles - std::clamp<std::size_t>(workload.inputs, 2, 10)));
  tuning.tree_limit = left_after(tuning.memory, tuning.buffer_bytes);

  tuning.stray_bytes = tuning.memory / 2;
  tuning.max_buckets = std::min<std::size_t>(kMaxBuckets, tuning.chunk_bytes / kMinSlice);
  tuning.sample_bytes = std::min(tuning.memory / 16, 8 * kMiB);
  if (has_many_keys) {
    // One thread tries every type on each cell of the sample.
    const std::uint64_t enough = std::max({kMiB, 64 * row, workload.bytes / 128});
    tuning.sample_bytes = std::min(tuning.sample_bytes, enough);
    tuning.sample_chunk_bytes = tuning.chunk_bytes;
  }
  // A wrong guess costs two more scans, which in a small table take less than a large sample.
  tuning.first_sample_buckets = std::clamp<std::uint64_t>(workload.bytes / (64 * kKiB), 8, 64);
  tuning.spill_table_bytes = tuning.memory / 64;
  if (budget.adjust) budget.adjust(tuning);
  return tuning;
}

}  // namespace rowsort
