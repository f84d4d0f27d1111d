#include "engine/run_arena.h"

#include <algorithm>

namespace rowsort::engine {
namespace {

constexpr std::uint64_t kHugePage = 2 * kMiB;
constexpr std::uint64_t kLargestSlab = 128 * kMiB;

}  // namespace

RunArena::RunArena(std::uint64_t capacity, std::uint64_t expected, std::size_t regions)
    : capacity_(capacity), expected_(expected), regions_(regions) {}

std::size_t RunArena::regions_for(std::uint64_t capacity, std::uint64_t expected) {
  constexpr std::uint64_t kMostRegions = 12;
  if (expected > capacity) return 1;
  return std::clamp<std::uint64_t>(expected / (12 * kHugePage), 1, kMostRegions);
}

bool RunArena::has_room(std::uint64_t size) const {
  if (regions_.size() > 1) {
    const std::uint64_t resident = resident_bytes();
    return resident == 0 || resident + size <= capacity_;
  }
  const Region& region = regions_[0];
  if (region.slabs.empty() || (region.current == 0 && region.slabs[0].empty())) return true;
  const io::Bytes& slab = region.slabs[region.current];
  return slab.size() + size <= slab.capacity() ||
         region.passed + slab.capacity() + size <= capacity_;
}

std::uint64_t RunArena::next_slab_size(const Region& region) const {
  if (regions_.size() > 1) {
    // The kernel aligns a whole number of huge pages, so that all of them can be huge.
    const std::uint64_t share = std::min(expected_ / regions_.size(), kLargestSlab);
    return (share / kHugePage + 1) * kHugePage - kPadding;
  }
  return std::min(
      {capacity_ - std::min(capacity_, region.passed), expected_ + 64 * kKiB, kLargestSlab});
}

char* RunArena::allocate(std::size_t index, std::uint64_t size) {
  Region& region = regions_[index];
  if (!region.slabs.empty()) {
    const io::Bytes& last = region.slabs[region.current];
    if (!last.empty() && last.size() + size > last.capacity()) {
      region.passed += last.capacity();
      ++region.current;
    }
  }
  if (region.current == region.slabs.size()) region.slabs.emplace_back();
  io::Bytes& slab = region.slabs[region.current];
  if (slab.empty() && slab.capacity() < size) {
    slab.release();
    slab.reserve(std::max(size, next_slab_size(region)));
  }
  char* const memory = slab.end();
  slab.resize(slab.size() + size);
  return memory;
}

void RunArena::clear() {
  if (regions_.size() > 1) return release();
  for (io::Bytes& slab : regions_[0].slabs) slab.clear();
  regions_[0].current = 0;
  regions_[0].passed = 0;
}

void RunArena::release(std::size_t region) { regions_[region] = {}; }

void RunArena::release() {
  for (Region& region : regions_) region = {};
}

std::uint64_t RunArena::resident_bytes() const {
  std::uint64_t bytes = 0;
  for (const Region& region : regions_) {
    for (const io::Bytes& slab : region.slabs) {
      // A slab that is reused may have been fuller before.
      bytes += regions_.size() > 1 ? slab.size() + kHugePage : slab.capacity();
    }
  }
  return bytes;
}

}  // namespace rowsort::engine
