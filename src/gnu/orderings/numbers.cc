#include "gnu/orderings/numbers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>

#include "base/bytes.h"
#include "base/text.h"
#include "values/cursor.h"

namespace rowsort::gnu {
namespace {

constexpr std::size_t kIntegerDigits = 18;  // they fit 63 bits
constexpr unsigned kZeroTag = 0x80;

// The digits after the point, if one comes next.
std::string_view take_fraction(Cursor& at, const Conventions& conventions) {
  return at.take(conventions.decimal_point) ? at.take_digits() : "";
}

// Two digits to a byte, whose lowest bit says that more follow.
char* write_fraction(std::string_view digits, char* to) {
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    const int pair = 10 * (digits[at] - '0') + (at + 1 < digits.size() ? digits[at + 1] - '0' : 0);
    *to++ = static_cast<char>(2 * pair + (at + 2 < digits.size() ? 1 : 0));
  }
  return to;
}

// A tag that grows with the size, and then the bytes that are not zero.
char* write_integer(std::uint64_t value, char* to) {
  const unsigned size = (std::bit_width(value) + 7) / 8;
  *to = static_cast<char>(kZeroTag + size);
  store(to + 1, __builtin_bswap64(value << ((64 - 8 * size) % 64)));
  return to + 1 + size;
}

// `text` holds `count` digits after its leading zeros, and perhaps separators.
char* write_long_integer(std::string_view text, std::uint32_t count, char* to) {
  *to++ = static_cast<char>(kZeroTag + 9);
  store(to, __builtin_bswap32(count));
  text.remove_prefix(text.find_first_of("123456789"));
  return std::ranges::copy_if(text, to + sizeof count, is_digit).out;
}

// The place of the suffix in "KMGTPEZYRQ", counted from 1 and with the number's sign, or 0.
int magnitude(std::string_view text, const Conventions& conventions) {
  Cursor at(text);
  const bool is_negative = at.take('-');
  const Cursor begin = at;
  // A suffix counts only if each separator stands between digits.
  while (!at.take_digits().empty() && at.peek() == conventions.thousands_separator &&
         is_digit(at.peek(1))) {
    at.skip(1);
  }
  take_fraction(at, conventions);
  if (std::ranges::none_of(at.since(begin), [](char c) { return c >= '1' && c <= '9'; })) return 0;
  const char suffix = at.peek() == 'k' ? 'K' : at.peek();
  const auto place = static_cast<int>(std::string_view("KMGTPEZYRQ").find(suffix) + 1);
  return is_negative ? -place : place;
}

// What strtold() gives for a decimal whose digits and power of ten a long double holds exactly, so
// that one operation rounds it as strtold() would.
std::optional<long double> short_decimal(std::string_view text, const Conventions& conventions) {
  static_assert(LDBL_MANT_DIG >= 64);
  static constexpr auto kPowers = [] {
    std::array<long double, 28> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = 10 * powers[i - 1];
    return powers;
  }();
  Cursor at(text);
  at.take_while([](char c) { return c == ' '; });
  const bool is_negative = at.take('-');
  const std::string_view whole = at.take_digits();
  const std::string_view fraction = take_fraction(at, conventions);
  if (whole.empty() || whole.size() + fraction.size() > kIntegerDigits + 1) return std::nullopt;
  if (at.take_without_case("x")) return std::nullopt;
  auto exponent = -static_cast<std::int64_t>(fraction.size());
  if (at.take_without_case("e")) {
    const int sign = at.take_sign() ? -1 : 1;
    const std::string_view digits = at.take_digits();
    if (digits.size() > 2) return std::nullopt;
    exponent += sign * static_cast<std::int64_t>(value_of(digits));
  }
  const auto power = static_cast<std::size_t>(std::abs(exponent));
  if (power >= kPowers.size()) return std::nullopt;
  const long double digits = value_of(whole) * kPowers[fraction.size()] + value_of(fraction);
  const long double value = exponent < 0 ? digits / kPowers[power] : digits * kPowers[power];
  return is_negative ? -value : value;
}

std::optional<long double> any_float(std::string_view text, const Conventions& conventions) {
  const auto quick = conventions.has_long_point ? std::nullopt : short_decimal(text, conventions);
  if (quick) return quick;
  const std::string terminated(text);
  char* end = nullptr;
  const long double value = std::strtold(terminated.c_str(), &end);
  return end == terminated.c_str() ? std::nullopt : std::optional(value);
}

}  // namespace

char* write_numeric(std::string_view text, const Conventions& conventions, char* to) {
  Cursor at(conventions.skip_blanks(text));
  const bool is_negative = at.take('-');
  std::uint64_t value = 0;
  std::uint32_t digits = 0;  // without leading zeros
  const std::string_view whole = at.take_while([&](char c) {
    if (!is_digit(c)) return c == conventions.thousands_separator;
    value = 10 * value + (c - '0');
    digits += (digits | value) != 0 ? 1 : 0;
    return true;
  });
  std::string_view fraction = take_fraction(at, conventions);
  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  const unsigned goes_on = fraction.empty() ? 0 : 1;

  char* end = nullptr;
  if (digits <= kIntegerDigits) {
    end = write_integer(2 * value + goes_on, to);
  } else {
    end = write_long_integer(whole, digits, to);
    *end++ = static_cast<char>(goes_on);
  }
  end = write_fraction(fraction, end);
  if (is_negative && (digits | goes_on) != 0) complement(to, end);
  return end;
}

char* write_human(std::string_view text, const Conventions& conventions, char* to) {
  *to = static_cast<char>(kZeroTag + magnitude(conventions.skip_blanks(text), conventions));
  return write_numeric(text, conventions, to + 1);
}

char* write_general(std::string_view text, const Conventions& conventions, char* to) {
  enum Tag : char { kNoNumber, kMinusNan, kNan, kNegative, kZero, kPositive };
  // The rest of an x87 number's storage is padding.
  constexpr std::size_t kUsedBytes = LDBL_MANT_DIG == 64 ? 10 : sizeof(long double);
  const std::optional<long double> value = any_float(text, conventions);
  const auto just = [&](Tag tag) { return std::fill_n(to, 1, tag); };
  if (!value) return just(kNoNumber);
  if (std::isnan(*value)) return just(std::signbit(*value) ? kMinusNan : kNan);
  if (*value == 0) return just(kZero);
  *to++ = *value < 0 ? kNegative : kPositive;
  const long double size = std::fabs(*value);
  const auto bytes = load<std::array<char, kUsedBytes>>(&size);
  char* const end = std::ranges::reverse_copy(bytes, to).out;
  if (*value < 0) complement(to, end);
  return end;
}

}  // namespace rowsort::gnu
