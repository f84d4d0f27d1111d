// Tries another reading on a few of a column's cells, so that a message can show what would change
// and offer only what works.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "keys/infer/column_stats.h"
#include "keys/key.h"

namespace rowsort::keys {

// The distinct cells in the samples of some stats, in the order of the input.
struct SampledCells {
  SampledCells(const ColumnStats& stats, std::initializer_list<Stat> ids);

  std::vector<std::string> cells;
  std::vector<std::uint64_t> offsets;
};

inline std::vector<std::string> sampled_misfits(const ColumnStats& encoded) {
  return SampledCells(encoded, {CommonStat::kMisfit}).cells;
}

class Trial {
 public:
  using Pair = std::pair<std::size_t, std::size_t>;

  // The cells are decoded. Without `resolved`, they alone resolve the type.
  Trial(std::span<const std::string> cells, TypeSpec type, CellRules rules,
        std::optional<ResolvedType> resolved = std::nullopt);

  [[nodiscard]] const std::string& type() const { return type_; }
  [[nodiscard]] bool fits_all() const { return fits_all_; }

  // Two cells that rise under this reading and fall under the other, which had the same cells.
  [[nodiscard]] std::optional<Pair> reversed_by(const Trial& other) const;
  [[nodiscard]] bool rises(Pair pair) const { return keys_[pair.first] < keys_[pair.second]; }

 private:
  std::string type_;
  std::vector<std::string> keys_;
  bool fits_all_ = false;
};

// Whether the cells, of which there is at least one, end in a few numbers in a row, none of which
// can be a month.
bool end_like_years(std::span<const std::string> cells);

// For dates that `date` does not read: date(ymd) or a format, if one reads all the cells.
std::optional<TypeSpec> guess_date_type(std::span<const std::string> cells, const CellRules& rules);

}  // namespace rowsort::keys
