// Numbers as people write them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "keys/opening.h"
#include "keys/types/decimal.h"

namespace rowsort::keys {

inline constexpr std::size_t kMostExponentDigits = 9;

// A cell taken apart under both decimal marks. The views are of the cell.
struct WrittenNumber {
  Magnitude under_point{};
  Magnitude under_comma{};
  bool fits_point = false;
  bool fits_comma = false;
  bool negative = false;
  bool infinite = false;
  bool exponent_too_long = false;
  std::int64_t exponent = 0;  // of ten, with that of K, M or B
  std::string_view currency{};
  std::string_view unit{};  // after the number, or a three-capital code before it

  [[nodiscard]] bool fits(char mark) const { return mark == '.' ? fits_point : fits_comma; }
  [[nodiscard]] const Magnitude& under(char mark) const {
    return mark == '.' ? under_point : under_comma;
  }
  // Whether it has a different value under each mark, as 1,234 does.
  [[nodiscard]] bool doubtful() const {
    return fits_point && fits_comma && under_point.marked != under_comma.marked;
  }
};

// Whether valid UTF-8 is a number under either mark. `number` must be new.
bool parse_number(std::string_view text, WrittenNumber& number);

std::span<const Opening> number_openings();

}  // namespace rowsort::keys
