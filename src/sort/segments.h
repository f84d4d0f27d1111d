// A segment is some consecutive rows, partitioned: a slice of records for each bucket, and a table
// of them. A bucket is its slice of every segment, in order, which keeps its rows in input order.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/tuning.h"
#include "sort/records.h"

namespace rowsort::sorting {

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
  void release();

  // Only these may run beside another call, the first if that is about another region.
  void release(std::size_t region);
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

 private:
  static constexpr std::size_t kEntrySize = sizeof(char*) + sizeof(std::uint32_t);

  [[nodiscard]] char* entry(std::size_t bucket) const { return table_ + kEntrySize * bucket; }

  char* table_ = nullptr;
};

}  // namespace rowsort::sorting
