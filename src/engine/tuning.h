#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>

#include "base/bytes.h"

namespace rowsort::engine {

inline constexpr std::uint64_t kLeastBudget = 32 * kMiB;

// What one sort may use.
struct Budget {
  std::uint64_t memory = 0;
  unsigned threads = 1;
  std::string temp_dir{};
  std::uint64_t spooled = 0;  // the part of `memory` that holds spooled input

  [[nodiscard]] std::uint64_t row_limit() const;
  // The most that a spool may keep in memory.
  [[nodiscard]] std::uint64_t spool_share() const;
};

// How a budget is spent. None of this changes the output, so tests set tiny values.
struct Tuning {
  std::uint64_t table_bytes = 0;
  unsigned threads = 1;
  std::uint64_t memory = 0;  // for all that follows
  std::uint64_t row_limit = 0;
  std::uint64_t chunk_bytes = 0;
  std::uint64_t overhang_bytes = 0;  // read past a chunk, for the row that crosses its end
  std::uint64_t keyed_bytes = 0;     // the most that a thread holds in keys and row bounds
  std::uint64_t dealer_bytes = 0;    // all the threads' buffers while they deal
  std::uint64_t bucket_bytes = 0;    // the aim for one bucket, with what sorting it takes
  std::uint64_t sample_bytes = 0;
  std::uint64_t tree_bytes = 0;  // for the rows of a tree by id and parent
  std::size_t most_buckets = 0;
  std::uint32_t batch_rows = 0;
  std::string temp_dir;
};

struct Workload {
  std::uint64_t bytes = 0;
  std::uint64_t mean_row_bytes = 1;
  std::size_t keys = 1;
};

Tuning tune(const Budget& budget, const Workload& workload);

// For tests: tune() passes its result through `adjust`, unless that is empty. No sort may be
// running.
void adjust_every_tuning(std::function<void(Tuning&)> adjust);

}  // namespace rowsort::engine
