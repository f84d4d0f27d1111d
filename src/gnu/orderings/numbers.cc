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

std::string_view leading_digits(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_digit)};
}

bool take_minus(std::string_view& text) {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  return is_negative;
}

// The digits after the point, if `text` starts with one.
std::string_view fraction_of(std::string_view text, const Conventions& conventions) {
  return text.starts_with(conventions.decimal_point) ? leading_digits(text.substr(1)) : "";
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
  const bool is_negative = take_minus(text);
  std::size_t end = 0;
  while (end < text.size() && is_digit(text[end])) {
    ++end;
    // A suffix counts only if each separator stands between digits.
    if (end + 1 < text.size() && text[end] == conventions.thousands_separator &&
        is_digit(text[end + 1])) {
      ++end;
    }
  }
  if (text.substr(end).starts_with(conventions.decimal_point)) {
    end += 1 + fraction_of(text.substr(end), conventions).size();
  }
  const auto is_significant = [](char c) { return c >= '1' && c <= '9'; };
  if (end == text.size() || std::ranges::none_of(text.substr(0, end), is_significant)) return 0;
  const char suffix = text[end] == 'k' ? 'K' : text[end];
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
  const auto value_of = [](std::string_view digits, std::uint64_t value) {
    for (const char digit : digits) value = 10 * value + (digit - '0');
    return value;
  };
  const bool is_negative = take_minus(text);
  const std::string_view whole = leading_digits(text);
  text.remove_prefix(whole.size());
  const std::string_view fraction = fraction_of(text, conventions);
  if (whole.empty() || whole.size() + fraction.size() > kIntegerDigits + 1) return std::nullopt;
  if (text.starts_with(conventions.decimal_point)) text.remove_prefix(1 + fraction.size());
  auto exponent = -static_cast<std::int64_t>(fraction.size());
  const char next = text.empty() ? '\0' : to_lower(text[0]);
  if (next == 'x') return std::nullopt;
  if (next == 'e') {
    const bool is_small = text.starts_with("e-") || text.starts_with("E-");
    const std::string_view digits =
        leading_digits(text.substr(is_small || text.substr(1).starts_with('+') ? 2 : 1));
    if (digits.size() > 2) return std::nullopt;
    exponent += (is_small ? -1 : 1) * static_cast<std::int64_t>(value_of(digits, 0));
  }
  const auto power = static_cast<std::size_t>(std::abs(exponent));
  if (power >= kPowers.size()) return std::nullopt;
  const auto digits = static_cast<long double>(value_of(fraction, value_of(whole, 0)));
  const long double value = exponent < 0 ? digits / kPowers[power] : digits * kPowers[power];
  return is_negative ? -value : value;
}

std::optional<long double> any_float(std::string_view text, const Conventions& conventions) {
  const std::string_view unpadded = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  const auto quick =
      conventions.has_long_point ? std::nullopt : short_decimal(unpadded, conventions);
  if (quick) return quick;
  const std::string terminated(text);
  char* end = nullptr;
  const long double value = std::strtold(terminated.c_str(), &end);
  return end == terminated.c_str() ? std::nullopt : std::optional(value);
}

// A tilde comes before the end of a part, then come letters, and then the other bytes.
constexpr char kPartEnd = 1;
constexpr auto kVersionRanks = [] {
  std::array<char, 256> ranks{};
  int rank = kPartEnd;
  for (const bool letters : {true, false}) {
    for (int byte = 0; byte < 256; ++byte) {
      const auto c = static_cast<char>(byte);
      if (is_letter(c) == letters && !is_digit(c) && c != '~') {
        ranks[byte] = static_cast<char>(++rank);
      }
    }
  }
  return ranks;
}();

// The count of the digits, and then two of them to a byte.
char* write_version_number(std::string_view digits, char* to) {
  const auto count = static_cast<std::uint32_t>(digits.size());
  *to++ = static_cast<char>(std::min<std::uint32_t>(count, UINT8_MAX));
  if (count >= UINT8_MAX) {
    store(to, __builtin_bswap32(count));
    to += sizeof count;
  }
  for (std::size_t at = 0; at < count; at += 2) {
    *to++ = static_cast<char>((digits[at] << 4) + (at + 1 < count ? digits[at + 1] - '0' : 0));
  }
  return to;
}

// Parts without digits alternate with numbers. A missing number is 0.
char* write_version_parts(std::string_view text, char* to) {
  std::size_t at = 0;
  do {
    for (; at < text.size() && !is_digit(text[at]); ++at) {
      *to++ = kVersionRanks[static_cast<unsigned char>(text[at])];
    }
    *to++ = kPartEnd;
    while (at < text.size() && text[at] == '0') ++at;
    const std::size_t begin = at;
    while (at < text.size() && is_digit(text[at])) ++at;
    to = write_version_number(text.substr(begin, at - begin), to);
  } while (at < text.size());
  *to++ = kPartEnd;
  return to;
}

// Drops the longest (\.[A-Za-z~][A-Za-z0-9~]*)* at the end that is not the whole text.
std::string_view without_extensions(std::string_view text) {
  for (std::size_t at = text.size(); at-- > 1;) {
    if (is_letter(text[at]) || is_digit(text[at]) || text[at] == '~') continue;
    if (text[at] != '.' || at + 1 == text.size() || is_digit(text[at + 1])) break;
    text = text.substr(0, at);
  }
  return text;
}

}  // namespace

char* write_numeric(std::string_view text, const Conventions& conventions, char* to) {
  text = conventions.skip_blanks(text);
  const bool is_negative = take_minus(text);
  std::uint64_t value = 0;
  std::uint32_t digits = 0;  // without leading zeros
  std::size_t size = 0;
  for (; size < text.size(); ++size) {
    if (is_digit(text[size])) {
      value = 10 * value + (text[size] - '0');
      digits += (digits | value) != 0 ? 1 : 0;
    } else if (text[size] != conventions.thousands_separator) {
      break;
    }
  }
  std::string_view fraction = fraction_of(text.substr(size), conventions);
  while (fraction.ends_with('0')) fraction.remove_suffix(1);
  const unsigned goes_on = fraction.empty() ? 0 : 1;

  char* end = nullptr;
  if (digits <= kIntegerDigits) {
    end = write_integer(2 * value + goes_on, to);
  } else {
    end = write_long_integer(text.substr(0, size), digits, to);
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
  if (!value || std::isnan(*value) || *value == 0) {
    const Tag nan = value && std::signbit(*value) ? kMinusNan : kNan;
    const Tag tag = value == 0 ? kZero : nan;
    *to = value ? tag : kNoNumber;
    return to + 1;
  }
  *to++ = *value < 0 ? kNegative : kPositive;
  const long double size = std::fabs(*value);
  const auto bytes = load<std::array<char, kUsedBytes>>(&size);
  char* const end = std::ranges::reverse_copy(bytes, to).out;
  if (*value < 0) complement(to, end);
  return end;
}

char* write_version(std::string_view text, char* to) {
  if (text.empty() || text == "." || text == "..") {
    *to = static_cast<char>(text.size());
    return to + 1;
  }
  *to++ = text[0] == '.' ? 3 : 4;
  const std::string_view stem = without_extensions(text);
  to = write_version_parts(stem, to);
  // Among equal stems, a bare one is the least.
  const bool is_bare = stem.size() == text.size();
  *to++ = is_bare ? 0 : 1;
  return is_bare ? to : write_version_parts(text, to);
}

}  // namespace rowsort::gnu
