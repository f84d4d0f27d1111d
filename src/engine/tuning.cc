#include "engine/tuning.h"

#include <algorithm>

#include "table/window.h"

namespace rowsort::engine {
namespace {

// The program and its libraries, and the buffers of io/.
constexpr std::uint64_t kFixedBytes = 8 * kMiB;
// A thread's stack and batch buffers, and its encoder for each key.
constexpr std::uint64_t kThreadBytes = 256 * kKiB;
constexpr std::uint64_t kKeyBytes = 2 * kKiB;
// A chunk needs its own size in text and twice that for keys.
constexpr std::uint64_t kBytesPerChunkByte = 3;

constexpr std::uint64_t kLeastChunk = 128 * kKiB;
constexpr std::uint64_t kBestChunk = kMiB;
// Fits the second-level cache of most CPUs.
constexpr std::uint64_t kBestBucket = 768 * kKiB;
constexpr std::size_t kMostBuckets = 2048;
// A smaller slice of a chunk would cost more to find than to read.
constexpr std::uint64_t kLeastSlice = 512;

std::function<void(Tuning&)>& adjustment() {
  static std::function<void(Tuning&)> adjust;
  return adjust;
}

}  // namespace

std::uint64_t Budget::row_limit() const { return std::min(memory / 8, table::kLongestRow); }

// In a small budget, memory does more good as buckets.
std::uint64_t Budget::spool_share() const { return memory / (memory < 256 * kMiB ? 16 : 3); }

Tuning tune(const Budget& budget, const Workload& workload) {
  Tuning tuning;
  tuning.table_bytes = workload.bytes;
  tuning.memory = budget.memory - kFixedBytes - budget.spooled;
  tuning.row_limit = budget.row_limit();
  tuning.temp_dir = budget.temp_dir;

  const std::uint64_t for_threads = tuning.memory / 4;
  const std::uint64_t fixed = kThreadBytes + workload.keys * kKeyBytes;
  const std::uint64_t affordable = for_threads / (fixed + kBytesPerChunkByte * kLeastChunk);
  const std::uint64_t useful = workload.bytes / kLeastChunk;
  tuning.threads = static_cast<unsigned>(
      std::clamp<std::uint64_t>(std::min(affordable, useful), 1, budget.threads));

  const std::uint64_t share = for_threads / tuning.threads;
  const std::uint64_t largest = (share - std::min(share, fixed)) / kBytesPerChunkByte;
  const std::uint64_t wanted =
      std::max(std::min(kBestChunk, workload.bytes / (std::uint64_t{4} * tuning.threads)),
               16 * workload.mean_row_bytes);
  tuning.chunk_bytes = std::max(kLeastChunk, std::min({wanted, largest, tuning.row_limit / 2}));
  tuning.overhang_bytes =
      std::min(tuning.chunk_bytes / 32 + 4 * workload.mean_row_bytes, tuning.chunk_bytes / 2);
  tuning.keyed_bytes = 2 * tuning.chunk_bytes;
  tuning.dealer_bytes = tuning.threads * (fixed + kBytesPerChunkByte * tuning.chunk_bytes);

  tuning.tree_bytes = tuning.memory - std::min(tuning.memory, tuning.dealer_bytes);
  tuning.bucket_bytes = kBestBucket;
  tuning.most_buckets = std::min<std::size_t>(kMostBuckets, tuning.chunk_bytes / kLeastSlice);
  tuning.sample_bytes = std::min(tuning.memory / 16, 8 * kMiB);
  tuning.batch_rows =
      static_cast<std::uint32_t>(std::clamp<std::size_t>(16384 / workload.keys, 4, 512));
  if (adjustment()) adjustment()(tuning);
  return tuning;
}

void adjust_every_tuning(std::function<void(Tuning&)> adjust) { adjustment() = std::move(adjust); }

}  // namespace rowsort::engine
