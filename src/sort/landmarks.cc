#include "sort/landmarks.h"

#include <algorithm>

#include "sort/records.h"

namespace rowsort::sorting {
namespace {

constexpr std::size_t kMarkedKeyBytes = 5;
constexpr std::uint64_t kMarkedOffsets = UINT64_MAX >> (8 * kMarkedKeyBytes);

}  // namespace

inline std::uint64_t Landmarks::word_of(std::string_view key) const {
  const std::size_t size = std::min(key.size() - shared_.size(), kMarkedKeyBytes);
  return load_ordered(key.data() + shared_.size()) & ~(UINT64_MAX >> (8 * size));
}

void Landmarks::take(const KeyedBatch& keyed, std::span<const std::uint32_t> ascending) {
  const KeyedBatch rows = keyed;  // a copy, which no store can alias
  if (ascending.empty()) return;
  const std::uint64_t first_offset = first_offset_ = rows.offset(ascending.front());
  if (rows.offset(ascending.back()) - first_offset > kMarkedOffsets) return;
  const std::string_view first = rows.key(ascending.front());
  const std::string_view last = rows.key(ascending.back());
  shared_ = first.substr(
      0, common_prefix(first.data(), last.data(), std::min(first.size(), last.size())));
  marks_.resize(ascending.size());
  std::ranges::transform(ascending, marks_.begin(), [&](std::uint32_t row) {
    return word_of(rows.key(row)) | (rows.offset(row) - first_offset);
  });
}

std::uint64_t Landmarks::anchor_of(std::string_view key, std::uint64_t offset) const {
  if (!key.starts_with(shared_)) return 0;
  const std::uint64_t word = word_of(key);
  const auto offset_of = [&](std::uint64_t mark) {
    return first_offset_ + (mark & kMarkedOffsets);
  };
  const auto ties = [&](std::uint64_t mark) { return (mark & ~kMarkedOffsets) == word; };
  const std::uint64_t* const next = std::ranges::partition_point(marks_, [&](std::uint64_t mark) {
    return ties(mark) ? offset_of(mark) < offset : mark < word;
  });
  if (next == marks_.begin() || next == marks_.end()) return 0;
  const bool goes_on = key.size() > shared_.size() + kMarkedKeyBytes;
  return goes_on && (ties(next[-1]) || ties(*next)) ? 0 : offset_of(*next);
}

}  // namespace rowsort::sorting
