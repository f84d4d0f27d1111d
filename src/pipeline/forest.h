// Trees by id and parent. Nothing else needs memory for each row.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "sort/sorter.h"

namespace rowsort::pipeline {

// Every row's sort key, id and parent, in input order, as a plan with a parent column makes them.
class Nodes {
 public:
  // Adding rows throws once they, and the work on them, would pass `memory`.
  explicit Nodes(std::uint64_t memory) : memory_(memory) {}

  // For one scan.
  sorting::Consumers collect(const sorting::Estimate& estimate, std::uint64_t table_bytes);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(offsets_.size()); }
  [[nodiscard]] sorting::Record sort_key(std::uint32_t row) const;
  [[nodiscard]] std::string_view id(std::uint32_t row) const;
  [[nodiscard]] std::string_view parent(std::uint32_t row) const;
  [[nodiscard]] std::uint64_t offset(std::uint32_t row) const { return offsets_[row]; }

  // In this order, some time apart.
  void prefetch_bounds(std::uint32_t row) const { __builtin_prefetch(&key_bounds_[row]); }
  void prefetch_key(std::uint32_t row) const {
    __builtin_prefetch(&keys_[key_bounds_[row]]);
    __builtin_prefetch(&keys_[key_bounds_[row + 1] - 1]);
  }

  void free_keys();
  Buffer<std::uint64_t> take_offsets() { return std::move(offsets_); }

 private:
  class Collector;

  void add(const sorting::KeyedBatch& rows);
  [[nodiscard]] std::string_view whole_key(std::uint32_t row) const {
    return {keys_.data() + key_bounds_[row], key_bounds_[row + 1] - key_bounds_[row]};
  }

  std::uint64_t memory_;
  Bytes keys_;
  Buffer<std::uint64_t> key_bounds_;
  Buffer<std::uint64_t> offsets_;
};

inline constexpr std::uint32_t kNoRow = UINT32_MAX;

struct Links {
  Buffer<std::uint32_t> parents;  // kNoRow for a root
  std::uint64_t orphans = 0;
  std::uint32_t first_orphan = kNoRow;
  // The first row whose id an earlier one has, and that one. The parents are then not set.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> repeated;
};

// `missing` is the key of a missing cell, which is no id and no parent.
Links link_rows(const Nodes& nodes, std::string_view missing, const Tuning& tuning);

struct Ranking {
  // Each row's index in the output. A row in or below a cycle has kNoRow.
  Buffer<std::uint32_t> ranks;
  // The rows that the first `roots` roots and their descendants take.
  std::uint32_t limited_rows = 0;
};

// It frees the nodes' keys.
Ranking rank_rows(Nodes& nodes, std::span<const std::uint32_t> parents, std::uint64_t roots,
                  const Tuning& tuning);

// The rows of the cycle that `row`, which has no rank, is in or below; the first in the input
// first.
std::vector<std::uint32_t> find_cycle(std::span<const std::uint32_t> parents, std::uint32_t row);

}  // namespace rowsort::pipeline
