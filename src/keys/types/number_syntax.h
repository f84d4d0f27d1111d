// Numbers as people write them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "keys/infer/opening.h"
#include "keys/types/marks.h"
#include "keys/types/remark.h"

namespace rowsort::keys {

inline constexpr std::size_t kMaxExponentDigits = 9;

// What stands round a number's digits. The views are of the cell.
struct Affixes {
  bool negative = false;
  bool infinite = false;
  bool exponent_too_long = false;
  bool is_fraction = false;  // 3/8
  bool is_range = false;
  bool runs_backwards = false;  // 2-01, which is no number
  bool telling = true;          // false for 555-0100, which is more likely a code than a range
  bool may_be_size = true;      // it has nothing but a sign, digits and `scale_letter`
  bool has_scale_word = false;
  bool unit_is_attached = false;
  char scale_letter = 0;      // K, M, B or T, with no currency
  std::int64_t exponent = 0;  // of ten, with that of the scale
  std::string_view currency{};
  std::string_view unit{};  // after the number, or a three-capital code before it
  Remark remark{};
};

// A cell taken apart under both decimal marks. The digits are the cell's, or `worked_out`.
struct WrittenNumber : Affixes {
  WrittenNumber() {}  // NOLINT(modernize-use-equals-default): leaves `worked_out` unset
  WrittenNumber(const WrittenNumber&) = delete;
  WrittenNumber& operator=(const WrittenNumber&) = delete;

  Digits digits{};
  std::array<char, 48> worked_out;  // the decimal digits of 0x1a0 or 3/8
};

// Whether valid UTF-8 is a number under either mark. `number` must be new.
bool parse_number(std::string_view text, WrittenNumber& number);

std::span<const Opening> number_openings();

}  // namespace rowsort::keys
