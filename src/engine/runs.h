// A run is some consecutive rows, dealt: a table of offsets, then a slice of records for each
// bucket. A bucket is its slice of every run, in order, which keeps its rows in input order.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/records.h"
#include "engine/spill_file.h"
#include "io/buffer.h"

namespace rowsort::engine {

// One chunk's run.
class MemoryRun {
 public:
  // The size of a run whose slices have these sizes.
  static std::uint64_t size_for(std::span<const std::uint32_t> slice_sizes);

  // Writes the table at `memory`. The caller then fills the slices, with stored::write().
  MemoryRun(char* memory, std::span<const std::uint32_t> slice_sizes);

  [[nodiscard]] char* slice_begin(std::size_t bucket) const { return memory_ + offset(bucket); }
  [[nodiscard]] std::string_view slice(std::size_t bucket) const {
    const std::uint32_t span = offset(bucket + 1) - offset(bucket);
    return {slice_begin(bucket), span == 0 ? 0 : span - stored::kSlack};
  }

 private:
  [[nodiscard]] std::uint32_t offset(std::size_t bucket) const {
    return load<std::uint32_t>(memory_ + 4 * bucket);
  }

  char* memory_;
};

// Many runs joined into one in the spill file, so that its slices are worth a read each. Its table
// stays in the file, so that memory does not grow with the input.
class SpilledRun {
 public:
  struct Range {
    std::uint64_t begin;
    std::uint64_t end;
  };

  SpilledRun(SpillFile& spill, std::span<const MemoryRun> runs, std::size_t buckets);

  [[nodiscard]] std::uint64_t begin() const { return table_; }
  // Where a bucket's slice lies in the file.
  [[nodiscard]] Range slice(SpillFile& spill, std::size_t bucket) const;

 private:
  std::uint64_t table_;
};

// Memory for runs, which is freed all at once.
class RunArena {
 public:
  // `expected` is a guess at the total, so that a small sort makes small allocations.
  RunArena(std::uint64_t capacity, std::uint64_t expected);

  // An empty arena has room for anything.
  [[nodiscard]] bool has_room(std::uint64_t size) const;
  // Padded.
  char* allocate(std::uint64_t size);
  // Keeps the memory for the next runs.
  void clear();
  void release();

  [[nodiscard]] std::uint64_t resident_bytes() const;

 private:
  std::uint64_t capacity_;
  std::uint64_t slab_size_;
  std::vector<io::Bytes> slabs_;
  std::size_t current_ = 0;
  std::uint64_t passed_ = 0;  // the capacity of the slabs before the current one
};

}  // namespace rowsort::engine
