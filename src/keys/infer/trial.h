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
#include "keys/resolved_type.h"

namespace rowsort::keys {

// The distinct cells in the samples of some clues, in the order of the input.
struct Specimens {
  Specimens(const TypeStats& stats, std::initializer_list<Clue> clues);

  std::vector<std::string> cells;
  std::vector<std::uint64_t> offsets;
};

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

}  // namespace rowsort::keys
