#include "sort/key_sample.h"

namespace rowsort::sorting {

void KeySample::add(std::string_view key, std::uint64_t weight) {
  keys_.append(key);
  records_.push_back({nullptr, static_cast<std::uint32_t>(key.size()), 0});
  weights_.push_back(weight);
  weight_ += weight;
}

std::vector<std::string_view> KeySample::keys() const {
  std::vector<std::string_view> keys;
  keys.reserve(size());
  const char* next = keys_.data();
  for (const Record& record : records_) {
    keys.emplace_back(std::exchange(next, next + record.key_size), record.key_size);
  }
  return keys;
}

// The shortest prefix of the key at `rank` that is above the key before it, which is different.
std::string_view KeySample::separator_before(std::size_t rank) const {
  const std::string_view before = sorted(rank - 1);
  const std::string_view key = sorted(rank);
  return key.substr(0, common_prefix(before.data(), key.data(), before.size()) + 1);
}

Splitters KeySample::split(std::size_t buckets) {
  const char* next = keys_.data();
  for (Record& record : records_) record.key = std::exchange(next, next + record.key_size);
  order_.sort(records_);

  Splitters splitters;
  if (buckets < 2) return splitters;
  const std::uint64_t target = weight_ / buckets;
  std::uint64_t filled = 0;
  for (std::size_t rank = 0, end = 0; rank < size(); rank = end) {
    std::uint64_t weight = 0;
    for (; end < size() && sorted(end) == sorted(rank); ++end) weight += weights_[order_[end]];
    if (weight >= target && (end - rank > 1 || size() == 1)) {
      splitters.isolate(sorted(rank));
      filled = 0;
      continue;
    }
    // The last key opens a bucket if no other has, so that partitioning always divides the sample.
    const bool is_last_chance = end == size() && splitters.buckets() == 1;
    if (filled > 0 && (filled + weight / 2 > target || is_last_chance)) {
      splitters.add(separator_before(rank));
      filled = 0;
    }
    filled += weight;
  }
  return splitters;
}

std::optional<std::string_view> KeySample::key_at(std::uint64_t rank, bool distinct) const {
  for (std::size_t i = 0; i < size(); ++i) {
    if (distinct && i > 0 && sorted(i) == sorted(i - 1)) continue;
    if (rank-- == 0) return sorted(i);
  }
  return std::nullopt;
}

bool KeySample::drifts() const {
  const std::vector<std::string_view> all = keys();
  const std::size_t third = all.size() / 3;
  if (third == 0) return true;
  const auto range = std::ranges::minmax(std::span(all).first(third));
  const auto is_outside = [&](std::string_view key) { return key < range.min || key > range.max; };
  return std::ranges::count_if(std::span(all).last(third), is_outside) > std::ssize(all) / 12;
}

}  // namespace rowsort::sorting
