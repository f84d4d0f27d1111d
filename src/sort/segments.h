// A segment is some consecutive rows, partitioned: a slice of records for each bucket, and a table
// of them. A bucket is its slice of every segment, in order, which keeps its rows in input order.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "base/tuning.h"
#include "io/os/descriptor.h"
#include "sort/records.h"

namespace rowsort::sorting {

// The one temporary file that every level of buckets spills to. It is made when first needed, and
// its space is taken and given back as on a stack.
class SpillFile {
 public:
  explicit SpillFile(std::string directory) : directory_(std::move(directory)) {}

  // Returns the offset of `size` new bytes. One thread at a time.
  std::uint64_t take(std::uint64_t size) {
    if (!file_) file_.emplace(directory_);
    return std::exchange(end_, end_ + size);
  }
  // Gives back everything from `offset` on.
  void rewind(std::uint64_t offset) { end_ = offset; }

  // Only after take().
  io::TempFile& file() { return file_.value(); }  // NOLINT(bugprone-unchecked-optional-access)

 private:
  std::string directory_;
  std::optional<io::TempFile> file_;
  std::uint64_t end_ = 0;
};

// Memory for segments. When they are expected to fit, it has a region for each range of buckets,
// and frees it once those are written. The output's page cache then reuses those pages, which is
// much cheaper than touching new ones, above all in a virtual machine.
class SegmentArena {
 public:
  // `expected` is a guess at the total, so that a small sort makes small allocations.
  SegmentArena(std::uint64_t capacity, std::uint64_t expected, const Tuning& tuning);

  [[nodiscard]] std::size_t regions() const { return regions_.size(); }

  // An empty arena has room for anything.
  [[nodiscard]] bool has_room(std::uint64_t size) const;
  // Padded.
  char* allocate(std::size_t region, std::uint64_t size);
  // With one region, it keeps the memory for the next segments.
  void clear();
  void release(std::size_t region);
  void release();

  // The only call that may run beside another.
  [[nodiscard]] std::uint64_t resident_bytes() const { return resident_; }

 private:
  struct Region {
    std::vector<Bytes> slabs;
    std::size_t current = 0;
    std::uint64_t passed = 0;  // the capacity of the slabs before the current one
  };

  [[nodiscard]] std::uint64_t next_slab_size(const Region& region) const;
  [[nodiscard]] std::uint64_t cost_of(const Region& region) const;

  const Tuning& tuning_;
  std::uint64_t capacity_;
  std::uint64_t expected_;
  std::vector<Region> regions_;
  std::atomic<std::uint64_t> resident_ = 0;
};

// The regions of a SegmentArena divide the buckets evenly.
inline std::size_t first_bucket_of(std::size_t region, std::size_t buckets, std::size_t regions) {
  return region * buckets / regions;
}

// One chunk's segment.
class MemorySegment {
 public:
  // For each region: the size of its part of a segment whose slices have these sizes.
  static void measure(std::span<const std::uint32_t> slice_sizes, std::span<std::uint64_t> parts);

  // Takes the memory of each part. Call lay_out() next.
  MemorySegment(SegmentArena& arena, std::span<const std::uint64_t> sizes, std::span<char*> parts);
  // Writes the table. The caller then fills the slices, with stored::write().
  void lay_out(std::span<const std::uint32_t> slice_sizes, std::span<char* const> parts) const;

  [[nodiscard]] std::span<char> slice(std::size_t bucket) const {
    return {load<char*>(entry(bucket)), load<std::uint32_t>(entry(bucket) + sizeof(char*))};
  }
  void prefetch_entry(std::size_t bucket) const { __builtin_prefetch(entry(bucket)); }

 private:
  static constexpr std::size_t kEntrySize = sizeof(char*) + sizeof(std::uint32_t);

  [[nodiscard]] char* entry(std::size_t bucket) const { return table_ + kEntrySize * bucket; }

  char* table_ = nullptr;
};

// Many segments joined into one in the spill file, so that its slices are worth a read each. Its
// table lies in the file too, so that memory need not grow with the input.
class SpilledSegment {
 public:
  struct Range {
    std::uint64_t begin;
    std::uint64_t end;
  };

  // The buckets before `first` are left empty.
  SpilledSegment(SpillFile& spill, std::span<const MemorySegment> segments, std::size_t first,
                 std::size_t buckets, std::size_t write_bytes, bool keeps_table);

  [[nodiscard]] std::uint64_t begin() const { return table_; }
  // Where a bucket's slice lies in the file.
  [[nodiscard]] Range slice(SpillFile& spill, std::size_t bucket) const;

 private:
  std::uint64_t table_;
  std::vector<std::uint64_t> kept_table_;  // or empty
};

}  // namespace rowsort::sorting
