// Cells that look like amounts or dates, whatever their spelling. A column that falls back to text
// although most of its cells are value-like may get a warning.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/bytes.h"
#include "base/text.h"
#include "keys/infer/column_stats.h"
#include "keys/types.h"

namespace rowsort::keys {

// Such a cell has one of these prefixes or a type's, or else may_be_labelled_value().
std::span<const PrefixPattern> value_like_prefixes();

// Cheaply rules out most padded cells that are not like "N1,200", "From $9",
// "Top 5%" or "Seen 2 days ago".
inline bool may_be_labelled_value(std::string_view cell) {
  constexpr std::size_t kLongest = 32;
  if (cell.size() - 4 > kLongest - 4) return false;
  const auto end = load<std::uint32_t>(&cell[cell.size() - 4]);
  if (!is_digit(cell.back())) {
    constexpr std::uint32_t kAgo = 0x6F676120;
    constexpr std::uint32_t kEuro = 0xAC82E2;
    return cell.back() == '%' || end == kAgo || end >> 8 == kEuro;
  }
  // A point, a slash, a comma or a dollar sign among the four bytes before the last.
  const std::uint32_t before =
      end << 8 | (cell.size() > 4 ? static_cast<std::uint8_t>(cell.end()[-5]) : 0U);
  const auto zero_bytes = [](std::uint32_t word) { return (word - 0x01010101) & ~word; };
  return ((zero_bytes((before | 0x01010101) ^ 0x2F2F2F2F) |
           zero_bytes((before | 0x08080808) ^ 0x2C2C2C2C)) &
          0x80808080) != 0;
}

// Whether a word is a month or a weekday, or else a season or the like.
bool is_calendar_word(std::string_view word);

// Counts and samples the cell if it is value-like, and returns whether it is.
bool count_value_like(std::string_view text, std::string_view written, std::uint64_t offset,
                      ColumnStats& stats);

// Tells the cells that count_value_like() would add to neither sample, were they value-like. It
// must be made again when `stats` has changed.
class ValueLikeSamples {
 public:
  // No cell that it is asked about lies before `offset`.
  ValueLikeSamples(const ColumnStats& stats, std::uint64_t offset);

  // The cell is decoded, starts with a digit, and has that random_rank().
  [[nodiscard]] bool leave_out(std::string_view written, std::uint64_t rank,
                               std::uint64_t offset) const;

 private:
  std::span<const Sampled> cells_;
  std::uint64_t widths_ = 0;  // a bit for each rank that has an earlier cell
};

// Whether such cells may be the majority, and an encoder has not seen all that must be judged.
bool fallback_needs_profile(const ColumnStats& encoded);

}  // namespace rowsort::keys
