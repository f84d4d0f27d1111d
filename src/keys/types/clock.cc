#include "keys/types/clock.h"

namespace rowsort::keys {
namespace {

bool take_fraction_mark(Cursor& at, char mark) { return is_digit(at.peek(1)) && at.take(mark); }

// What follows the hour and its colon. A fraction is of the last part, as in ISO 8601.
bool take_minutes_onward(Cursor& at, Clock& clock) {
  if (!at.take_number(2, 2, clock.minute) || clock.minute > 59) return false;
  if (at.take(':')) {
    if (!at.take_number(2, 2, clock.second) || clock.second > 60) return false;
    if (take_fraction_mark(at, '.') || take_fraction_mark(at, ',')) clock.nanos = take_nanos(at);
  } else if (take_fraction_mark(at, '.')) {
    const std::uint64_t nanos = std::uint64_t{take_nanos(at)} * 60;
    clock.second = static_cast<unsigned>(nanos / kNanosPerSecond);
    clock.nanos = static_cast<std::uint32_t>(nanos % kNanosPerSecond);
  }
  return true;
}

}  // namespace

Meridiem take_meridiem(Cursor& at) {
  Cursor after = at;
  after.take_spaces();
  const char half = to_lower(after.peek());
  if (half != 'a' && half != 'p') return Meridiem::kNone;
  after.skip(1);
  if (!after.take_without_case("m") && !after.take_without_case(".m.")) return Meridiem::kNone;
  at = after;
  return half == 'a' ? Meridiem::kAm : Meridiem::kPm;
}

bool apply_meridiem(Meridiem meridiem, std::uint64_t& hour) {
  if (meridiem == Meridiem::kNone) return true;
  if (hour > 12) return false;
  hour = hour % 12 + (meridiem == Meridiem::kPm ? 12 : 0);
  return true;
}

bool take_clock(Cursor& at, Clock& clock) {
  constexpr std::size_t kMostHourDigits = 16;  // so that the minutes fit in a count
  const std::string_view hour = at.take_digits();
  if (at.done() || hour.empty() || hour.size() > kMostHourDigits) return false;
  const bool has_minutes = at.take(':');
  if (has_minutes && !take_minutes_onward(at, clock)) return false;
  const Meridiem meridiem = take_meridiem(at);
  if (!has_minutes && meridiem == Meridiem::kNone) return false;
  clock.hour = value_of(hour);
  return apply_meridiem(meridiem, clock.hour);
}

}  // namespace rowsort::keys
