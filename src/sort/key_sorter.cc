#include "sort/key_sorter.h"

#include <cassert>
#include <numeric>

#include "sort/integer_sort.h"

namespace rowsort::sorting {
namespace {

// Entry i has ones in the high i bytes.
constexpr auto kHighBytes = [] {
  std::array<std::uint64_t, 9> masks{};
  for (int i = 1; i <= 8; ++i) masks[i] = UINT64_MAX << (64 - 8 * i);
  return masks;
}();

}  // namespace

void KeySorter::sort(std::span<const Record> records) {
  records_ = records;
  const auto count = static_cast<std::uint32_t>(records.size());
  step_ = (64 - std::bit_width(count)) / 8;
  index_mask_ = ~kHighBytes[step_];
  storage_.clear();
  storage_.resize(2 * std::size_t{count} + 3 * kSortMargin);
  entries_ = storage_.data() + kSortMargin;
  scratch_ = entries_ + count + kSortMargin;
  std::iota(entries_, entries_ + count, 0);
  if (count < 2) return;
  ties_.assign(1, {0, count, 0});
  while (!ties_.empty()) {
    const Tie tie = ties_.back();
    ties_.resize(ties_.size() - 1);
    break_tie(tie);
  }
}

void KeySorter::break_tie(Tie tie) {
  Packed packed = pack(tie);
  if (!packed.differ && packed.go_on) {
    tie.depth = shared_depth(tie);
    packed = pack(tie);
  }
  if (!packed.differ) return;
  sort_integers({&entries_[tie.begin], tie.end - tie.begin}, static_cast<std::int64_t>(index_mask_),
                scratch_);
  if (packed.go_on) find_ties({tie.begin, tie.end, tie.depth + step_});
}

KeySorter::Packed KeySorter::pack(Tie tie) {
  const Record* const records = records_.data();
  const std::uint64_t index_mask = index_mask_;
  const std::uint32_t step = step_;
  std::uint64_t any = 0;
  std::uint64_t all = UINT64_MAX;
  std::uint32_t longest = 0;
  for (std::int64_t& entry : std::span(&entries_[tie.begin], tie.end - tie.begin)) {
    const std::uint64_t index = entry & index_mask;
    const Record& record = records[index];
    assert(record.key_size >= tie.depth && is_padded(record.key_view()));
    const std::uint64_t bytes = load_ordered(record.key + tie.depth) &
                                kHighBytes[std::min(record.key_size - tie.depth, step)];
    entry = signed_order(bytes | index);
    any |= bytes;
    all &= bytes;
    longest = std::max(longest, record.key_size);
  }
  return {any != all, longest > tie.depth + step};
}

std::uint32_t KeySorter::shared_depth(Tie tie) const {
  const Record& first = records_[(*this)[tie.begin]];
  std::size_t shared = first.key_size - tie.depth;
  for (std::uint32_t rank = tie.begin + 1; rank < tie.end && shared > step_; ++rank) {
    shared = common_prefix(first.key + tie.depth, records_[(*this)[rank]].key + tie.depth, shared);
  }
  return tie.depth + static_cast<std::uint32_t>(shared);
}

void KeySorter::find_ties(Tie sorted) {
  const std::int64_t* const entries = entries_;
  const std::uint64_t index_mask = index_mask_;
  const auto ties_with_next = [&](std::uint32_t i) {
    return i + 1 < sorted.end && ((entries[i] ^ entries[i + 1]) & ~index_mask) == 0;
  };
  for (std::uint32_t i = sorted.begin; i < sorted.end; ++i) {
    if (!ties_with_next(i)) continue;
    const std::uint32_t begin = i;
    while (ties_with_next(i)) ++i;
    // If one key has ended they all have, since none is a prefix of another.
    const auto goes_on = [&](std::int64_t entry) {
      return records_[entry & index_mask].key_size > sorted.depth;
    };
    assert(std::count_if(entries + begin, entries + i + 1, goes_on) % (i + 1 - begin) == 0);
    if (goes_on(entries[begin])) {
      ties_.push_back({begin, i + 1, sorted.depth});
    }
  }
}

}  // namespace rowsort::sorting
