#include "sort/spill.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace rowsort::sorting {

std::uint64_t SpillSpace::take(std::uint64_t size) {
  for (std::size_t file = 0; file < files_.size() && file * stripe_ < end_ + size; ++file) {
    if (!files_[file]) files_[file].emplace(directory_);
  }
  return std::exchange(end_, end_ + size);
}

std::uint64_t SpillSpace::place_in(std::size_t file, std::uint64_t offset) const {
  const std::uint64_t round = stripe_ * files_.size();
  return offset / round * stripe_ + std::min(left_after(offset % round, file * stripe_), stripe_);
}

void SpillSpace::write_at(std::uint64_t offset, std::string_view bytes) {
  const std::size_t file = file_of(offset);
  files_[file]->write_at(place_in(file, offset), bytes);
}

void SpillSpace::read_at(std::uint64_t offset, std::span<char> into) const {
  while (!into.empty()) {
    const std::size_t file = file_of(offset);
    const std::size_t size = std::min<std::uint64_t>(into.size(), stripe_ - offset % stripe_);
    files_[file]->read_at(place_in(file, offset), into.first(size));
    into = into.subspan(size);
    offset += size;
  }
}

void SpillSpace::discard(std::uint64_t begin, std::uint64_t end) {
  for (std::size_t file = 0; file < files_.size(); ++file) {
    const std::uint64_t first = place_in(file, begin);
    if (const std::uint64_t size = place_in(file, end) - first) files_[file]->discard(first, size);
  }
}

SpilledSegment::SpilledSegment(SpillSpace& spill, std::span<const MemorySegment> segments,
                               std::size_t first, std::size_t buckets)
    : table_(buckets + 1) {
  table_[0] = table_.size() * sizeof(std::uint64_t);
  for (const MemorySegment& segment : segments) {
    for (std::size_t bucket = first; bucket < buckets; ++bucket) {
      table_[bucket + 1] += segment.slice(bucket).size();
    }
  }
  std::partial_sum(table_.begin(), table_.end(), table_.begin());
  begin_ = spill.take(table_.back());
  const std::uint64_t stripe = spill.stripe_bytes();
  stripes_ = (begin_ + table_.back() - 1) / stripe + 1 - begin_ / stripe;
}

void SpilledSegment::write_stripe(std::size_t stripe, SpillSpace& spill,
                                  std::span<const MemorySegment> segments, Bytes& scratch) const {
  const std::uint64_t start = (begin_ / spill.stripe_bytes() + stripe) * spill.stripe_bytes();
  const std::uint64_t from = left_after(start, begin_);
  const std::uint64_t to = std::min(start + spill.stripe_bytes() - begin_, table_.back());
  scratch.clear();
  scratch.reserve(spill.stripe_bytes());
  // Appends the part of the stripe that lies in `bytes`, which start at `at`.
  const auto append = [&](std::span<const char> bytes, std::uint64_t at) {
    const std::uint64_t first = std::max(at, from);
    const std::uint64_t end = std::min(at + bytes.size(), to);
    if (first < end) scratch.append(bytes.subspan(first - at, end - first));
    return at + bytes.size();
  };
  append({reinterpret_cast<const char*>(table_.data()), table_[0]}, 0);
  const std::size_t passed = std::ranges::upper_bound(table_, from) - table_.begin();
  for (std::size_t bucket = left_after(passed, 1); table_[bucket] < to; ++bucket) {
    std::uint64_t at = table_[bucket];
    for (auto segment = segments.begin(); at < std::min(table_[bucket + 1], to); ++segment) {
      at = append(segment->slice(bucket), at);
    }
  }
  spill.write_at(begin_ + from, scratch.view());
}

SpilledSegment::Range SpilledSegment::slice(const SpillSpace& spill, std::size_t bucket) const {
  if (!table_.empty()) return {begin_ + table_[bucket], begin_ + table_[bucket + 1]};
  std::array<char, 2 * sizeof(std::uint64_t)> entries{};
  spill.read_at(begin_ + bucket * sizeof(std::uint64_t), entries);
  return {begin_ + load<std::uint64_t>(entries.data()), begin_ + load<std::uint64_t>(&entries[8])};
}

}  // namespace rowsort::sorting
