// Numbers as people write them.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "values/decimal.h"

namespace rowsort::values {

inline constexpr std::size_t kMaxExponentDigits = 9;

// What is said of an amount without changing it: "<5", "about an hour", "72*", "9 (est.)". It only
// breaks ties.
struct Annotation {
  std::string_view text{};  // empty if there is none
  bool below = false;       // it sorts before the plain amount, not after
};

// Takes a sign or a word that comes before an amount, and the spaces after it.
bool take_qualifier(Cursor& at, Annotation& annotation);

// Takes the rest of the cell, if it is an annotation.
bool take_annotation(Cursor& at, Annotation& annotation);

// `out` must end with a finite decimal, which starts at `begin`.
void append_annotation(Bytes& out, std::size_t begin, const Annotation& annotation);

// A cell taken apart under both decimal marks. The views are of the cell, or of `worked_out`.
struct WrittenNumber {
  WrittenNumber() {}  // NOLINT(modernize-use-equals-default): leaves `worked_out` unset
  WrittenNumber(const WrittenNumber&) = delete;
  WrittenNumber& operator=(const WrittenNumber&) = delete;

  bool negative = false;
  bool infinite = false;
  bool exponent_too_long = false;
  bool is_fraction = false;  // 3/8
  bool is_range = false;
  bool runs_backwards = false;  // 2-01, which is no number
  bool is_evidence = true;      // false for 555-0100, which is more likely a code than a range
  bool may_be_size = true;      // it has nothing but a sign, digits and `scale_letter`
  bool has_scale_word = false;
  bool unit_is_attached = false;
  char scale_letter = 0;      // K, M, B or T, with no currency
  std::int64_t exponent = 0;  // of ten, with that of the scale
  std::string_view currency{};
  std::string_view unit{};  // after the number, or a three-capital code before it
  Annotation annotation{};
  Digits digits{};
  std::array<char, 48> worked_out;  // the decimal digits of 0x1a0 or 3/8
};

// Whether valid UTF-8 is a number under either mark. `number` must be new.
bool parse_number(std::string_view text, WrittenNumber& number);

}  // namespace rowsort::values
