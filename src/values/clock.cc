#include "values/clock.h"

namespace rowsort::values {
namespace {

bool take_fraction_mark(Cursor& at, char mark) { return is_digit(at.peek(1)) && at.take(mark); }

// What follows the hour and its colon. A fraction is of the last part, as in ISO 8601.
bool take_minutes_onward(Cursor& at, Clock& clock) {
  if (!at.take_number(2, 2, clock.minute) || clock.minute > 59) return false;
  if (at.take(':')) {
    clock.has_seconds = true;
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
  const bool dotted = after.take('.');
  if (dotted) after.take_space();
  if (!after.take_without_case("m") || is_letter(after.peek())) return Meridiem::kNone;
  if (dotted) after.take('.');
  at = after;
  return half == 'a' ? Meridiem::kAm : Meridiem::kPm;
}

bool take_counted_time(Cursor& at, Clock& clock) {
  Cursor after = at;
  unsigned hour = 0;
  if (!after.take_number(1, 2, hour) || !after.take_any({"時", "时", "点", "시"})) return false;
  clock.hour = hour;
  clock.is_time_of_day = true;
  after.take(' ');
  if (after.take_number(1, 2, clock.minute) && !after.take_any({"分", "분"})) return false;
  after.take(' ');
  if (after.take_number(1, 2, clock.second) && !after.take_any({"秒", "초"})) return false;
  at = after;
  return true;
}

Meridiem take_leading_meridiem(Cursor& at) {
  if (is_digit(at.peek())) return Meridiem::kNone;
  const bool is_am = at.take_any({"上午", "午前", "오전", "AM "});
  if (!is_am && !at.take_any({"下午", "午後", "오후", "PM "})) return Meridiem::kNone;
  at.take_spaces();
  return is_am ? Meridiem::kAm : Meridiem::kPm;
}

bool apply_meridiem(Meridiem meridiem, std::uint64_t& hour) {
  if (meridiem == Meridiem::kNone) return true;
  if (hour > 12) return false;
  hour = hour % 12 + (meridiem == Meridiem::kPm ? 12 : 0);
  return true;
}

bool take_clock(Cursor& at, Clock& clock) {
  constexpr std::size_t kMaxHourDigits = 16;  // so that the minutes fit in a count
  const std::string_view hour = at.take_digits();
  if (at.done() || hour.empty() || hour.size() > kMaxHourDigits) return false;
  const char mark = at.peek();
  if (at.take(':')) {
    if (!take_minutes_onward(at, clock)) return false;
  } else if ((at.take('.') || at.take('h')) &&
             (!at.take_number(2, 2, clock.minute) || clock.minute > 59)) {
    return false;
  }
  const Meridiem meridiem = take_meridiem(at);
  clock.is_time_of_day = meridiem != Meridiem::kNone || mark == 'h';
  if (mark != ':' && !clock.is_time_of_day) return false;
  clock.hour = value_of(hour);
  return apply_meridiem(meridiem, clock.hour);
}

bool parse_time(std::string_view text, Clock& clock) {
  Cursor at(text);
  const Meridiem before = take_leading_meridiem(at);
  if (!is_ascii(text.back()) && take_counted_time(at, clock)) {
    if (clock.minute > 59 || clock.second > 60) return false;
  } else if (!take_clock(at, clock)) {
    return false;
  }
  Meridiem after = Meridiem::kNone;
  if (at.left() == 1 && !clock.is_time_of_day) {  // 9:05a
    after = at.take('a') ? Meridiem::kAm : at.take('p') ? Meridiem::kPm : after;
  }
  const bool is_named = !at.done() && at.take_any({" Uhr", " uur"});
  clock.is_time_of_day |= is_named || before != Meridiem::kNone || after != Meridiem::kNone;
  return at.done() && apply_meridiem(before, clock.hour) && apply_meridiem(after, clock.hour);
}

}  // namespace rowsort::values
