// What some rows showed about one key. Stats add up, so the rows may be cut anywhere.
// To serialize them, include cereal's array, map, string and vector support.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.h"
#include "keys/infer/stat_ids.h"
#include "keys/infer/text_shape.h"
#include "values/decimal.h"

namespace rowsort::keys {

inline constexpr std::size_t kInferableTypes = 9;

struct Example {
  Stat stat = 0;
  std::uint64_t offset = 0;
  std::string cell{};  // decoded, and cut if it is long
  std::string label{};

  ROWSORT_FIELDS(stat, offset, cell, label)
};

// The first cell of some rank, and how many have that rank.
struct Sampled {
  Stat stat = 0;
  std::uint64_t rank = 0;
  std::uint64_t cells = 0;
  std::uint64_t offset = 0;
  std::string cell{};  // as in an Example

  ROWSORT_FIELDS(stat, rank, cells, offset, cell)
};

inline constexpr std::size_t kMaxSampled = 32;

// A rank that makes a sample a fair one of the distinct cells, and the same on any machine.
std::uint64_t random_rank(std::string_view cell);
// The same for each of some padded cells, and faster.
void random_ranks(std::span<const std::string_view> cells, std::uint64_t* ranks);

// A clean column's stats allocate next to nothing.
struct ColumnStats {
  // Under the encoder's type. A profile leaves these alone.
  std::uint64_t values = 0;
  std::uint64_t misfits = 0;
  std::uint64_t missing = 0;

  // For inference. The encoder's own type is counted on every cell, and the others on the examined
  // cells alone. Each unexamined cell might fit any of them.
  std::uint64_t examined = 0;  // none of them missing
  std::uint64_t unexamined = 0;
  std::array<std::uint64_t, kInferableTypes> fits{};  // in the order of the table of types
  // Of every cell, unless they were encoded as a type that can be inferred.
  TextShape shape{};

  // Each stat may have a count, examples, a sample and a set of integers.
  std::array<std::uint64_t, kStatCount> counts{};
  std::vector<Example> examples{};
  std::vector<Sampled> samples{};  // by stat, and then by rank
  // The bits of the sets, by the stat and the high bits that a block's members share.
  std::map<std::uint64_t, std::array<std::uint64_t, 16>> blocks{};

  void add(const ColumnStats& later);

  void add(Stat stat, std::uint64_t cells = 1) {
    assert(stat < kStatCount);
    counts[stat] += cells;
  }
  [[nodiscard]] std::uint64_t count(Stat stat) const { return counts[stat]; }
  [[nodiscard]] bool has(Stat stat) const { return counts[stat] != 0; }

  // Of each stat, keeps the example with the lowest offset, and the lowest with another label.
  void note(Stat stat, std::uint64_t offset, std::string_view cell, std::string_view label = {});
  // Those two, or null.
  [[nodiscard]] const Example* first(Stat stat) const;
  [[nodiscard]] const Example* first_unlike(Stat stat) const;

  // Of each stat, keeps the kMaxSampled lowest ranks, which no cut of the rows can change.
  void sample(Stat stat, std::uint64_t rank, std::uint64_t offset, std::string_view cell,
              std::uint64_t cells = 1);
  [[nodiscard]] std::span<const Sampled> sampled(Stat stat) const;

  // A set takes a bit for each integer near its members. They come back ascending.
  void insert(Stat stat, std::uint32_t member);
  [[nodiscard]] std::vector<std::uint32_t> members(Stat stat) const;

  ROWSORT_FIELDS(values, misfits, missing, examined, unexamined, fits, shape, counts, examples,
                 samples, blocks)
};

inline void count_fit(ColumnStats& stats, Stat kind, values::MarkFit fit) {
  stats.add(fit.point && fit.comma ? kind : only_under(kind, fit.point ? '.' : ','));
}

inline std::uint64_t count_under(const ColumnStats& stats, Stat kind, char mark) {
  return stats.count(kind) + stats.count(only_under(kind, mark));
}

}  // namespace rowsort::keys
