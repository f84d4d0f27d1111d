#include "keys/infer/column_stats.h"

#include <algorithm>
#include <bit>
#include <functional>

#include "base/bytes.h"

namespace rowsort::keys {
namespace {

// More than any message shows of a cell.
constexpr std::size_t kMaxKept = 256;

constexpr std::uint32_t kBlockBits = 8 * sizeof(decltype(ColumnStats::blocks)::mapped_type);

std::uint64_t with_byte(std::uint64_t hash, char c) {
  return (std::rotl(hash, 23) + static_cast<std::uint8_t>(c) + 1) * 0x9E3779B97F4A7C15ULL;
}

}  // namespace

std::uint64_t random_rank(std::string_view cell) {
  std::uint64_t hash = 0;
  for (const char c : cell.substr(0, kMaxKept)) hash = with_byte(hash, c);
  return hash;
}

// Each step waits for the last one's product, so several cells take their steps together. All go as
// far as the longest, and each is given the hash that it had at its own end.
void random_ranks(std::span<const std::string_view> cells, std::uint64_t* ranks) {
  constexpr std::size_t kTogether = 4;
  std::array<std::array<std::uint64_t, kTogether>, kPadding + 1> steps{};
  while (!cells.empty()) {
    const auto some = cells.first(std::min(kTogether, cells.size()));
    const std::size_t longest = std::ranges::max(some, {}, &std::string_view::size).size();
    const bool is_together = some.size() == kTogether && longest <= kPadding;
    std::array<std::uint64_t, kTogether> hashes{};
    for (std::size_t at = 0; is_together && at < longest; ++at) {
#pragma GCC unroll 4
      for (std::size_t i = 0; i < kTogether; ++i) {
        steps[at + 1][i] = hashes[i] = with_byte(hashes[i], *(some[i].data() + at));
      }
    }
    for (std::size_t i = 0; i < some.size(); ++i) {
      *ranks++ = is_together ? steps[some[i].size()][i] : random_rank(some[i]);
    }
    cells = cells.subspan(some.size());
  }
}

void ColumnStats::add(const ColumnStats& later) {
  values += later.values;
  misfits += later.misfits;
  missing += later.missing;
  examined += later.examined;
  unexamined += later.unexamined;
  for (std::size_t i = 0; i < fits.size(); ++i) fits[i] += later.fits[i];
  shape.add(later.shape);
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] += later.counts[i];
  for (const auto& [id, words] : later.blocks) {
    std::ranges::transform(words, blocks[id], blocks[id].begin(), std::bit_or());
  }
  for (const Sampled& theirs : later.samples) {
    sample(theirs.stat, theirs.rank, theirs.offset, theirs.cell, theirs.cells);
  }
  for (const Example& example : later.examples) {
    note(example.stat, example.offset, example.cell, example.label);
  }
}

void ColumnStats::note(Stat stat, std::uint64_t offset, std::string_view cell,
                       std::string_view label) {
  Example* rival = nullptr;  // the one with this label, or else the later of two
  int kept = 0;
  for (Example& example : examples) {
    if (example.stat != stat) continue;
    if (example.label.size() == label.size() && std::ranges::equal(example.label, label)) {
      rival = &example;
      kept = 2;
      break;
    }
    if (kept++ == 0 || example.offset >= rival->offset) rival = &example;
  }
  if (kept < 2) {
    rival = &examples.emplace_back();
  } else if (rival->offset <= offset) {
    return;
  }
  *rival = {stat, offset, std::string(cell.substr(0, kMaxKept)), std::string(label)};
}

const Example* ColumnStats::first(Stat stat) const {
  const Example* lowest = nullptr;
  for (const Example& example : examples) {
    if (example.stat != stat) continue;
    if (lowest == nullptr || example.offset < lowest->offset) lowest = &example;
  }
  return lowest;
}

const Example* ColumnStats::first_unlike(Stat stat) const {
  const Example* lowest = first(stat);
  for (const Example& example : examples) {
    if (example.stat == stat && &example != lowest) return &example;
  }
  return nullptr;
}

void ColumnStats::sample(Stat stat, std::uint64_t rank, std::uint64_t offset, std::string_view cell,
                         std::uint64_t cells) {
  const auto begin = std::ranges::lower_bound(samples, stat, {}, &Sampled::stat);
  const bool is_full =
      samples.end() - begin >= std::ptrdiff_t{kMaxSampled} && begin[kMaxSampled - 1].stat == stat;
  if (is_full && begin[kMaxSampled - 1].rank < rank) return;
  auto at = std::partition_point(begin, samples.end(), [&](const Sampled& other) {
    return other.stat == stat && other.rank < rank;
  });
  if (at == samples.end() || at->stat != stat || at->rank != rank) {
    if (is_full) {
      std::rotate(at, begin + kMaxSampled - 1, begin + kMaxSampled);
    } else {
      at = samples.emplace(at);
    }
    *at = {stat, rank, 0, offset, std::string(cell.substr(0, kMaxKept))};
  } else if (offset < at->offset) {
    at->offset = offset;
    at->cell = cell.substr(0, kMaxKept);
  }
  at->cells += cells;
}

std::span<const Sampled> ColumnStats::sampled(Stat stat) const {
  return {std::ranges::lower_bound(samples, stat, {}, &Sampled::stat),
          std::ranges::upper_bound(samples, stat, {}, &Sampled::stat)};
}

void ColumnStats::insert(Stat stat, std::uint32_t member) {
  auto& words = blocks[std::uint64_t{stat} << 32 | member / kBlockBits];
  words[member % kBlockBits / 64] |= 1ULL << (member % 64);
}

std::vector<std::uint32_t> ColumnStats::members(Stat stat) const {
  std::vector<std::uint32_t> found;
  for (const auto& [id, words] : blocks) {
    for (std::uint32_t bit = 0; id >> 32 == stat && bit < kBlockBits; ++bit) {
      if ((words[bit / 64] >> (bit % 64) & 1) == 0) continue;
      found.push_back(static_cast<std::uint32_t>(id) * kBlockBits + bit);
    }
  }
  return found;
}

}  // namespace rowsort::keys
