// What stands beside a number: a currency, a scale such as "million", or a unit such as "kg".
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "values/cursor.h"

namespace rowsort::values {

bool take_currency_symbol(Cursor& at);

// A word that may come before an amount of money.
struct Currency {
  bool is_code = false;    // EUR, unlike Rs
  bool may_touch = false;  // the digits; most need a space, as R2 and ETH0 are no amounts
};
// Null if it is none.
const Currency* currency_named(std::string_view word);

// Takes "million", "bn" or "万", and returns its power of ten; or takes nothing and returns zero.
// In an amount of money, "m" and the like are scales too.
int take_scale_word(Cursor& at, bool is_money);

// Whether it is one in any amount.
bool is_scale_word(std::string_view word);

// Takes one or two words, as in "km/h" and "sq ft", or else nothing.
std::string_view take_unit(Cursor& at);

// A unit as a multiple of the one that stands for its kind: km/h is a thousand m/h, and "items" is
// one "item". Numbers can be compared if their kinds are equal.
struct Unit {
  std::string kind{};
  int exponent = 0;          // of ten
  std::uint64_t factor = 1;  // for a binary prefix
  bool is_metric = false;
};

// The result lasts until this thread's next call.
const Unit& unit_named(std::string_view written);

inline constexpr std::uint64_t kMinute = 60;
inline constexpr std::uint64_t kHour = 60 * kMinute;
inline constexpr std::uint64_t kDay = 24 * kHour;
inline constexpr std::uint64_t kYear = 365 * kDay + kDay / 4;
inline constexpr std::uint64_t kMonth = kYear / 12;

// So many seconds, divided by ten to the `places`.
struct TimeUnit {
  std::uint64_t seconds = 0;
  unsigned places = 0;

  [[nodiscard]] bool is_below(const TimeUnit& other) const {
    return places == other.places ? seconds < other.seconds : places > other.places;
  }
};

// Null if it is none.
const TimeUnit* time_unit_named(std::string_view word);

// Zero if it is no unit of size.
std::uint64_t bytes_in(std::string_view unit);

// Whether a word after a number is surely a unit, as "lb" is and "Street" is not.
bool is_known_unit(std::string_view written);

}  // namespace rowsort::values
