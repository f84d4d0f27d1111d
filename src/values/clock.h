// Times of day, for `time` and `date`.
#pragma once

#include <array>
#include <cstdint>

#include "values/cursor.h"
#include "values/sortable.h"

namespace rowsort::values {

inline constexpr std::uint32_t kNanosPerSecond = 1'000'000'000;

struct Clock {
  std::uint64_t hour = 0;
  unsigned minute = 0;
  unsigned second = 0;  // 60 for a leap second
  std::uint32_t nanos = 0;
  bool has_seconds = false;
  bool is_time_of_day = false;  // it has AM or PM, or is written as 9h30

  bool operator==(const Clock&) const = default;
  [[nodiscard]] std::uint64_t seconds() const { return (hour * 60 + minute) * 60 + second; }
};

// Takes 5:34, 05:34:10.5, 9:05 PM, 9.05pm, 9 PM or 9h30. The cursor is unusable if it fails.
bool take_clock(Cursor& at, Clock& clock);

// Whether all of a text, which is not empty, is a time: one of those, or 10時30分 or 9:05a.
bool parse_time(std::string_view text, Clock& clock);

// Takes 10時30分 or 10시 30분 with any seconds, or else nothing.
bool take_counted_time(Cursor& at, Clock& clock);

// Takes AM or PM, if it is there.
enum class Meridiem { kNone, kAm, kPm };
Meridiem take_meridiem(Cursor& at);
// The same before the time, as East Asian languages have it.
Meridiem take_leading_meridiem(Cursor& at);

// Puts an hour on the 24-hour clock. Fails if it cannot have that meridiem.
bool apply_meridiem(Meridiem meridiem, std::uint64_t& hour);

// Takes the digits after the point of a second. Those past the ninth are dropped.
inline std::uint32_t take_nanos(Cursor& at) {
  static constexpr std::array<std::uint32_t, 10> kScales = {
      0, 100'000'000, 10'000'000, 1'000'000, 100'000, 10'000, 1'000, 100, 10, 1};
  const std::size_t left = at.left();
  unsigned value = 0;
  at.take_number(0, 9, value);
  const std::size_t digits = left - at.left();
  if (digits == 9) at.take_digits();
  return value * kScales[digits];
}

// Each field of a time's key is doubled, plus one if finer fields follow, so that round times are
// short.
constexpr std::uint64_t with_more(std::uint64_t field, bool more) {
  return field * 2 + (more ? 1 : 0);
}

// Writes `seconds` in `size` bytes, and then as much as it takes of up to two seconds of `nanos`.
inline char* put_seconds(char* to, unsigned seconds, std::size_t size, std::uint32_t nanos) {
  to = put_big_endian(to, with_more(seconds, nanos != 0), size);
  if (nanos == 0) return to;
  const std::uint32_t below_millis = nanos % 1'000'000;
  to = put_big_endian(to, with_more(nanos / 1'000'000, below_millis != 0), 2);
  return below_millis == 0 ? to : put_big_endian(to, below_millis, 3);
}

inline char* put_clock(char* to, const Clock& clock) {
  const bool more = clock.second != 0 || clock.nanos != 0;
  to = put_count(to, with_more(clock.hour * 60 + clock.minute, more));
  return more ? put_seconds(to, clock.second, 1, clock.nanos) : to;
}

}  // namespace rowsort::values
