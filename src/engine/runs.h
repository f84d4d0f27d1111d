// A run is some consecutive rows, dealt: a slice of records for each bucket, and a table of
// them. A bucket is its slice of every run, in order, which keeps its rows in input order.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/records.h"
#include "engine/run_arena.h"
#include "engine/spill_file.h"
#include "io/buffer.h"

namespace rowsort::engine {

// The regions of a RunArena divide the buckets evenly.
inline std::size_t first_bucket_of(std::size_t region, std::size_t buckets, std::size_t regions) {
  return region * buckets / regions;
}

// One chunk's run.
class MemoryRun {
 public:
  // The size of a run whose slices have these sizes.
  static std::uint64_t size_for(std::span<const std::uint32_t> slice_sizes);

  // Makes room for the slices. The caller then fills them, with stored::write().
  MemoryRun(RunArena& arena, std::span<const std::uint32_t> slice_sizes);

  [[nodiscard]] std::span<char> slice(std::size_t bucket) const {
    return {load<char*>(entry(bucket)), load<std::uint32_t>(entry(bucket) + sizeof(char*))};
  }
  void prefetch_entry(std::size_t bucket) const { __builtin_prefetch(entry(bucket)); }

 private:
  static constexpr std::size_t kEntrySize = sizeof(char*) + sizeof(std::uint32_t);

  [[nodiscard]] char* entry(std::size_t bucket) const { return table_ + kEntrySize * bucket; }

  char* table_ = nullptr;
};

// Many runs joined into one in the spill file, so that its slices are worth a read each. Its table
// stays in the file, so that memory does not grow with the input.
class SpilledRun {
 public:
  struct Range {
    std::uint64_t begin;
    std::uint64_t end;
  };

  // The buckets before `first` are left empty.
  SpilledRun(SpillFile& spill, std::span<const MemoryRun> runs, std::size_t first,
             std::size_t buckets);

  [[nodiscard]] std::uint64_t begin() const { return table_; }
  // Where a bucket's slice lies in the file.
  [[nodiscard]] Range slice(SpillFile& spill, std::size_t bucket) const;

 private:
  std::uint64_t table_;
};

}  // namespace rowsort::engine
