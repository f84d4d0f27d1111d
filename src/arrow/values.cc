#include "arrow/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "base/fail.h"

namespace rowsort::arrow {
namespace {

constexpr std::int64_t kSecondsPerDay = 86'400;

// A month is a twelfth of 365.25 days, as in a `duration` key.
__int128 interval_nanos(const char* interval) {
  constexpr std::int64_t kSecondsPerMonth = 2'629'800;
  const __int128 seconds = load<std::int32_t>(interval) * kSecondsPerMonth +
                           load<std::int32_t>(interval + 4) * kSecondsPerDay;
  return seconds * 1'000'000'000 + load<std::int64_t>(interval + 8);
}

WideInteger widen(const void* bytes, std::size_t width, bool is_signed) {
  const bool negative =
      is_signed && (static_cast<const std::uint8_t*>(bytes)[width - 1] & 0x80) != 0;
  WideInteger value;
  value.fill(negative ? UINT64_MAX : 0);
  std::memcpy(value.data(), bytes, width);
  return value;
}

double from_half(std::uint16_t bits) {
  const int exponent = (bits >> 10) & 0x1F;
  const int fraction = bits & 0x3FF;
  if (exponent == 0x1F && fraction != 0) return std::numeric_limits<double>::quiet_NaN();
  const double magnitude = exponent == 0x1F ? std::numeric_limits<double>::infinity()
                                            : std::ldexp(fraction + (exponent == 0 ? 0 : 0x400),
                                                         std::max(exponent, 1) - 25);
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

std::string spell_decimal(WideInteger value, int scale) {
  const bool negative = is_negative(value);
  for (bool carry = true; std::uint64_t& word : value) {
    if (negative) word = ~word + (carry ? 1 : 0);
    carry = carry && word == 0;
  }
  std::string text(value == WideInteger() ? 0 : std::max(-scale, 0), '0');  // backwards
  for (int place = 0; place <= std::max(scale, 0) || value != WideInteger(); ++place) {
    if (place == scale && scale > 0) text += '.';
    unsigned __int128 rest = 0;
    for (std::size_t i = value.size(); i-- > 0;) {
      rest = (rest << 64) + value[i];
      value[i] = static_cast<std::uint64_t>(rest / 10);
      rest %= 10;
    }
    text += static_cast<char>('0' + rest);
  }
  if (negative) text += '-';
  return {text.rbegin(), text.rend()};
}

// Rounds down, and leaves the remainder in `value`.
std::int64_t divide_down(std::int64_t& value, std::int64_t divisor) {
  const std::int64_t quotient = value / divisor - (value % divisor < 0 ? 1 : 0);
  value = (value % divisor + divisor) % divisor;
  return quotient;
}

std::string spell_date(std::int64_t days) {
  constexpr std::int64_t kDaysPer400Years = 146'097;  // chrono's years have only 16 bits
  const std::int64_t cycles = divide_down(days, kDaysPer400Years);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(days))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(date.year()) + 400 * cycles,
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()));
}

std::string spell_moment(const ValueType& type, std::int64_t ticks) {
  if (type.counts_days) return spell_date(ticks);
  std::int64_t per_second = 1;
  for (int i = 0; i < type.scale; ++i) per_second *= 10;
  std::int64_t seconds = divide_down(ticks, per_second);
  const std::int64_t days = divide_down(seconds, kSecondsPerDay);
  if (type.kind == Kind::kDate) return spell_date(days);
  const std::int64_t hours = seconds / 3600 + (type.kind == Kind::kTime ? 24 * days : 0);
  std::string clock = fmt::format("{:02}:{:02}:{:02}", hours, seconds / 60 % 60, seconds % 60);
  if (ticks != 0) clock += fmt::format(".{:0{}}", ticks, type.scale);
  if (type.kind == Kind::kTime) return clock;
  return fmt::format("{} {}{}", spell_date(days), clock, type.is_utc ? "Z" : "");
}

std::string spell_typed(const ValueType& type, const ArrowArray& array, Slot slot) {
  if (type.storage == Storage::kFloat) {
    const double value = float_at(type, array, slot);
    if (std::isnan(value)) return {};
    return type.width == 8 ? fmt::to_string(value) : fmt::to_string(static_cast<float>(value));
  }
  const WideInteger value = integer_at(type, array, slot);
  switch (type.kind) {
    case Kind::kBoolean:
      return value[0] != 0 ? "true" : "false";
    case Kind::kNumber:
      return spell_decimal(value, type.scale);
    case Kind::kDuration:
      return spell_decimal(value, type.scale) + 's';
    default:
      return spell_moment(type, static_cast<std::int64_t>(value[0]));
  }
}

}  // namespace

WideInteger integer_at(const ValueType& type, const ArrowArray& array, Slot slot) {
  if (type.storage == Storage::kBits) return {bit_at(array.buffers[1], slot) ? 1U : 0U};
  const char* const bytes = buffer_of(array, 1) + slot * type.width;
  if (type.kind == Kind::kBoolean) return {*bytes != 0 ? 1U : 0U};
  if (type.storage != Storage::kMonthsDaysNanos) {
    return widen(bytes, type.width, type.storage == Storage::kSigned);
  }
  const __int128 nanos = interval_nanos(bytes);
  return widen(&nanos, sizeof nanos, true);
}

double float_at(const ValueType& type, const ArrowArray& array, Slot slot) {
  if (type.width == 2) return from_half(value_at<std::uint16_t>(array, slot));
  return type.width == 4 ? value_at<float>(array, slot) : value_at<double>(array, slot);
}

bool is_same_array(const ArrowArray& a, const ArrowArray& b) {
  return a.offset == b.offset && a.length == b.length && a.n_children == 0 &&
         a.dictionary == nullptr &&
         std::ranges::equal(std::span(a.buffers, a.n_buffers), std::span(b.buffers, b.n_buffers));
}

void refuse_index(std::uint64_t index, const ArrowArray& dictionary) {
  fail(kInput, "a column has the index {} into a dictionary of {}", index,
       counted(dictionary.length, "value"));
}

void spell_value(const ValueType& type, const ArrowArray& array, Slot slot, Bytes& out) {
  if (has_strings(type)) return out.append(string_at(type, array, slot).bytes);
  out.append(spell_typed(type, array, slot));
}

}  // namespace rowsort::arrow
