#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/buffer.h"

namespace rowsort::engine {

// Memory for runs.
//
// When they are expected to fit, it has a region for each stretch of buckets, and frees it once
// those are written. The output's page cache then reuses those pages, which is much cheaper than
// touching new ones, above all in a virtual machine.
class RunArena {
 public:
  // `expected` is a guess at the total, so that a small sort makes small allocations.
  RunArena(std::uint64_t capacity, std::uint64_t expected, std::size_t regions);

  // As many regions as pay for the pages that each leaves half used.
  static std::size_t regions_for(std::uint64_t capacity, std::uint64_t expected);

  [[nodiscard]] std::size_t regions() const { return regions_.size(); }

  // An empty arena has room for anything.
  [[nodiscard]] bool has_room(std::uint64_t size) const;
  // Padded.
  char* allocate(std::size_t region, std::uint64_t size);
  // With one region, it keeps the memory for the next runs.
  void clear();
  void release(std::size_t region);
  void release();

  [[nodiscard]] std::uint64_t resident_bytes() const;

 private:
  struct Region {
    std::vector<io::Bytes> slabs;
    std::size_t current = 0;
    std::uint64_t passed = 0;  // the capacity of the slabs before the current one
  };

  [[nodiscard]] std::uint64_t next_slab_size(const Region& region) const;

  std::uint64_t capacity_;
  std::uint64_t expected_;
  std::vector<Region> regions_;
};

}  // namespace rowsort::engine
