// The digits of numbers, sizes and durations, and their exact values as key bytes.
//
// Zero is one byte. A positive value is a lead byte that holds its exponent in base 100, and then
// its base-100 digits, each doubled, plus one if more follow. So 7 takes two bytes and 16.0444
// four. A negative value is the inverse of the positive one.
#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "values/cursor.h"
#include "values/sortable.h"
#include "values/swar.h"

namespace rowsort::values {

inline constexpr std::uint8_t kZeroLead = 0x80;
inline constexpr std::uint8_t kExponentZeroLead = 0xBE;  // of the values from 0.01 to 0.99...
// An exponent beyond what the lead byte holds follows one of these leads, biased, in five bytes.
inline constexpr std::uint8_t kTinyLead = kZeroLead + 1;
inline constexpr std::uint8_t kHugeLead = kMaxLead - 1;
inline constexpr std::int64_t kExponentBias = 1LL << 39;
inline constexpr std::uint8_t kInfinityLead = kMaxLead;

// The digits of a number, as written.
struct Magnitude {
  std::string_view whole{};  // with its thousands marks
  std::string_view fraction{};
  bool grouped = false;  // it has thousands marks
  bool marked = false;   // it has a decimal mark
};

// Takes as much as is a magnitude under the decimal mark `mark`, if anything is.
bool take_magnitude(Cursor& at, char mark, Magnitude& magnitude);

// As near as a double comes.
double approximate(const Magnitude& magnitude);

// The decimal marks under which a cell is a value.
struct MarkFit {
  bool point = false;
  bool comma = false;

  [[nodiscard]] bool under(char mark) const { return mark == '.' ? point : comma; }
  [[nodiscard]] bool any() const { return point || comma; }
  MarkFit operator&(MarkFit other) const { return {point && other.point, comma && other.comma}; }
};

// Digits taken apart under both marks.
struct Digits {
  Magnitude under_point{};
  Magnitude under_comma{};
  MarkFit fit{};

  [[nodiscard]] const Magnitude& under(char mark) const {
    return mark == '.' ? under_point : under_comma;
  }
  // Under a mark that fits.
  [[nodiscard]] const Magnitude& either() const { return fit.point ? under_point : under_comma; }
  // Whether they have a different value under each mark, as 1,234 does.
  [[nodiscard]] bool doubtful() const {
    return fit.point && fit.comma && under_point.marked != under_comma.marked;
  }
};

// Takes the longest magnitude under either mark, and the dash that stands for no cents in "99,-".
bool take_digits(Cursor& at, Digits& digits);

// Appends the magnitude times ten to the `exponent`, which must be under 2^38 in size.
void append_decimal(Bytes& out, bool negative, const Magnitude& magnitude,
                    std::int64_t exponent = 0);

void append_infinity(Bytes& out, bool negative);

// The same bytes with no branch, from eight base-100 digits, of which the first is in the lowest
// byte and `whole_pairs` come before the point. May overwrite nine bytes.
[[gnu::always_inline]] inline char* put_decimal(char* to, bool negative, std::uint64_t pairs,
                                                unsigned whole_pairs) {
  const std::uint64_t nonzero = pairs == 0 ? 0 : ~0ULL;
  const std::uint64_t flip = (negative ? ~0ULL : 0) & nonzero;
  const auto leading = static_cast<unsigned>(std::countr_zero(pairs | 1ULL << 63)) / 8;
  pairs >>= 8 * leading;
  const auto last = static_cast<unsigned>(63 - std::countl_zero(pairs | 1)) / 8;
  const std::uint64_t more = swar::each_byte(1) & ((1ULL << (8 * last)) - 1);
  const unsigned above_zero = kExponentZeroLead - kZeroLead + whole_pairs - leading;
  *to = static_cast<char>((kZeroLead + (above_zero & nonzero)) ^ flip);
  store(to + 1, (pairs * 2 + more) ^ flip);
  return to + 1 + ((last + 1) & nonzero);
}

// Likewise from sixteen base-100 digits, in two words that are both above zero.
inline char* put_long_decimal(char* to, bool negative, std::uint64_t pairs,
                              std::uint64_t later_pairs, unsigned whole_pairs) {
  const std::uint64_t flip = negative ? ~0ULL : 0;
  const auto leading = static_cast<unsigned>(std::countr_zero(pairs)) / 8;
  const auto last = static_cast<unsigned>(63 - std::countl_zero(later_pairs)) / 8;
  *to = static_cast<char>((kExponentZeroLead + whole_pairs - leading) ^ flip);
  store(to + 1, ((pairs >> (8 * leading)) * 2 + swar::each_byte(1)) ^ flip);
  to += 9 - leading;
  store(to, (later_pairs * 2 + swar::each_byte(1) - (1ULL << (8 * last))) ^ flip);
  return to + last + 1;
}

// Moves the decimal that ends `out` and starts at `begin` just above or below itself, so little
// that it passes no other. Any bytes may follow it.
void nudge_decimal(Bytes& out, std::size_t begin, bool down);

// A sum of multiples of decimals of any length, such as 1.5 hours plus 20 seconds.
class ExactSum {
 public:
  static constexpr std::uint64_t kMaxFactor = 1ULL << 60;

  // Adds the magnitude times `factor`, divided by ten to the `places`.
  void add(const Magnitude& magnitude, std::uint64_t factor, unsigned places = 0);
  // Fails if the sum would fall below zero, or has outgrown 64 bits.
  bool subtract(const Magnitude& magnitude, std::uint64_t factor);
  // Appends the sum times ten to the `exponent`, and leaves it unusable.
  void move_to(Bytes& out, bool negative, std::int64_t exponent = 0);

 private:
  // Sets `term` to the multiple in the places of `small_`, unless either would overflow.
  bool align(const Magnitude& magnitude, std::uint64_t factor, unsigned places,
             std::uint64_t& term);
  void add_long(const Magnitude& magnitude, std::uint64_t factor, std::size_t places);

  // The sum is in two parts. Nearly always, the first holds it all.
  std::uint64_t small_ = 0;
  std::size_t small_places_ = 0;
  fmt::basic_memory_buffer<char, 64> digits_;  // values from 0 to 9, the least significant first
  std::size_t fraction_digits_ = 0;
};

}  // namespace rowsort::values
