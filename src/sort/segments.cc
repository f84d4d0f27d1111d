#include "sort/segments.h"

#include <algorithm>
#include <utility>

namespace rowsort::sorting {
namespace {

// Slices have slack so that filling one cannot overwrite the start of the next.
std::uint32_t span_of(std::uint32_t slice_size) {
  return slice_size == 0 ? 0 : slice_size + stored::kSlack;
}

}  // namespace

SegmentArena::SegmentArena(std::uint64_t capacity, std::uint64_t expected, const Tuning& tuning)
    : tuning_(tuning), capacity_(capacity), expected_(expected), regions_(1) {
  // As many regions as pay for the page that each leaves half used, if a store's two arenas will
  // do.
  constexpr std::uint64_t kMaxRegions = 12;
  if (expected > 2 * capacity) return;
  regions_.resize(std::clamp<std::uint64_t>(expected / (12 * tuning.page_bytes), 1, kMaxRegions));
}

bool SegmentArena::has_room(std::uint64_t size) const {
  if (regions_.size() > 1) return resident_ == 0 || resident_ + size <= capacity_;
  const Region& region = regions_[0];
  if (region.slabs.empty() || (region.current == 0 && region.slabs[0].empty())) return true;
  const Bytes& slab = region.slabs[region.current];
  return slab.size() + size <= slab.capacity() ||
         region.passed + slab.capacity() + size <= capacity_;
}

std::uint64_t SegmentArena::next_slab_size(const Region& region) const {
  if (regions_.size() > 1) {
    // The kernel aligns a whole number of huge pages, so that all of them can be huge.
    const std::uint64_t share = std::min(expected_ / regions_.size(), tuning_.slab_bytes);
    return (share / tuning_.page_bytes + 1) * tuning_.page_bytes - kPadding;
  }
  return std::min({left_after(capacity_, region.passed), expected_ + tuning_.page_bytes / 32,
                   tuning_.slab_bytes});
}

char* SegmentArena::allocate(std::size_t index, std::uint64_t size) {
  Region& region = regions_[index];
  const std::uint64_t cost = cost_of(region);
  if (!region.slabs.empty()) {
    const Bytes& last = region.slabs[region.current];
    if (!last.empty() && last.size() + size > last.capacity()) {
      region.passed += last.capacity();
      ++region.current;
    }
  }
  if (region.current == region.slabs.size()) region.slabs.emplace_back();
  Bytes& slab = region.slabs[region.current];
  if (slab.empty() && slab.capacity() < size) {
    slab.release();
    slab.reserve(std::max(size, next_slab_size(region)));
  }
  char* const memory = slab.end();
  slab.resize(slab.size() + size);
  resident_ += cost_of(region) - cost;
  return memory;
}

void SegmentArena::clear() {
  if (regions_.size() > 1) return release();
  for (Bytes& slab : regions_[0].slabs) slab.clear();
  regions_[0].current = 0;
  regions_[0].passed = 0;
}

void SegmentArena::release(std::size_t region) {
  resident_ -= cost_of(std::exchange(regions_[region], {}));
}

void SegmentArena::release() {
  for (std::size_t region = 0; region < regions_.size(); ++region) release(region);
}

std::uint64_t SegmentArena::cost_of(const Region& region) const {
  std::uint64_t bytes = 0;
  for (const Bytes& slab : region.slabs) {
    // A slab that is reused may have been fuller before.
    bytes += regions_.size() > 1 ? slab.size() + tuning_.page_bytes : slab.capacity();
  }
  return bytes;
}

// The table lies in the last region, which is the last to be freed.
void MemorySegment::measure(std::span<const std::uint32_t> slice_sizes,
                            std::span<std::uint64_t> parts) {
  for (std::size_t region = 0, bucket = 0; region < parts.size(); ++region) {
    const std::size_t end = first_bucket_of(region + 1, slice_sizes.size(), parts.size());
    for (parts[region] = 0; bucket < end; ++bucket) parts[region] += span_of(slice_sizes[bucket]);
  }
  parts.back() += kEntrySize * slice_sizes.size();
}

MemorySegment::MemorySegment(SegmentArena& arena, std::span<const std::uint64_t> sizes,
                             std::span<char*> parts) {
  for (std::size_t region = 0; region < parts.size(); ++region) {
    parts[region] = arena.allocate(region, sizes[region]);
  }
  table_ = parts.back();
}

void MemorySegment::lay_out(std::span<const std::uint32_t> slice_sizes,
                            std::span<char* const> parts) const {
  const std::size_t buckets = slice_sizes.size();
  for (std::size_t region = 0, bucket = 0; region < parts.size(); ++region) {
    char* next = region + 1 == parts.size() ? entry(buckets) : parts[region];
    for (const std::size_t end = first_bucket_of(region + 1, buckets, parts.size()); bucket < end;
         ++bucket) {
      store(entry(bucket), std::exchange(next, next + span_of(slice_sizes[bucket])));
      store(entry(bucket) + sizeof(char*), slice_sizes[bucket]);
    }
  }
}

}  // namespace rowsort::sorting
