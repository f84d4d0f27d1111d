// Adds up the columns of a table whose types are not known yet, to compare them with a total.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

#include "format/text/window.h"

namespace rowsort::format {

// From its first digit to its last, if they are digits and marks with little on either side. That
// may be any sign, currency or unit, in any encoding. Empty for a time, a word and the like.
std::string_view digits_of(std::string_view cell);

// A number under both decimal marks.
using Readings = std::array<double, 2>;

std::optional<Readings> readings_of(std::string_view cell);

struct ColumnSum {
  Readings sum{};
  Readings magnitude{};
  std::size_t addends = 0;  // that are not zero

  // `cell` is unquoted and trimmed.
  void add(std::string_view cell);
  void add(const ColumnSum& other);

  [[nodiscard]] bool equals(const Readings& total) const;
  [[nodiscard]] bool may_grow_to(const Readings& total) const;
};

inline constexpr std::size_t kMaxSummed = 64;
using ColumnSet = std::bitset<kMaxSummed>;
using ColumnSums = std::array<ColumnSum, kMaxSummed>;

struct Summing {
  Dialect dialect;
  std::size_t width = 0;  // of most rows
  ColumnSet columns;
  std::uint64_t row_limit = 0;
  unsigned threads = 1;
  std::uint64_t chunk_bytes = kMiB;
};

// The fast twin of ColumnSum::add() for each cell but the last row's. It rounds less, and alike on
// any number of threads. Throws as RowCursor does.
ColumnSums sum_above_last_row(const Extent& rows, const Summing& how);

}  // namespace rowsort::format
