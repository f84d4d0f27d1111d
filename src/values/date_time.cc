#include "values/date_time.h"

#include "values/calendar_names.h"

namespace rowsort::values {
namespace {

bool take_stamp_meridiem(Cursor& at, Clock& clock) {
  return apply_meridiem(take_meridiem(at), clock.hour);
}

// 083000 with no marks, or 08.30.00 and 08-30-00 with a mark other than the colon.
bool take_marked_time(Cursor& at, Clock& clock, std::string_view mark) {
  unsigned hour = 0;
  if (!at.take_number(mark.empty() ? 2 : 1, 2, hour)) return false;
  clock.hour = hour;
  const auto take_part = [&](unsigned& part) {
    return is_digit(at.peek(mark.size())) && at.take(mark) && at.take_number(2, 2, part);
  };
  if (take_part(clock.minute) && take_part(clock.second) && is_digit(at.peek(1)) &&
      (at.take('.') || at.take(','))) {
    clock.nanos = take_nanos(at);
  }
  return take_stamp_meridiem(at, clock);
}

bool take_any_clock(Cursor& at, Clock& clock) {
  const std::size_t digits = Cursor(at).take_digits().size();
  const char mark = at.peek(digits);
  if (mark == '.' || (mark == '-' && at.peek(digits + 3) == '-')) {
    return is_digit(at.peek(digits + 1)) && take_marked_time(at, clock, {&mark, 1});
  }
  if (digits == 6) return take_marked_time(at, clock, "");
  if (!is_ascii(mark) && take_counted_time(at, clock)) return true;
  if (!take_clock(at, clock)) return false;
  // SQL Server puts a colon before the milliseconds.
  if (!clock.has_seconds || clock.nanos != 0 || !is_digit(at.peek(3)) || !at.take(':')) return true;
  clock.nanos = take_nanos(at);
  return take_stamp_meridiem(at, clock);
}

// What may follow the zone: its name in brackets, or Go's monotonic clock.
bool take_stamp_ending(Cursor& at, Zone& zone) {
  if (at.done()) return true;
  take_zones(at, zone);
  const std::string_view rest = at.rest();
  const bool bracketed = (rest.starts_with('(') && rest.ends_with(')')) ||
                         (rest.starts_with('[') && rest.ends_with(']'));
  if (zone.is_explicit) return at.done() || bracketed || rest.starts_with("m=");
  if (!bracketed) return at.done();
  Cursor inside(rest.substr(1, rest.size() - 2));
  const bool had_zone = zone.offset != 0 || !zone.name.empty();
  return had_zone || (take_zone(inside, zone) && inside.done());
}

void skip_trailing_weekday(Cursor& at) {
  Cursor after = at;
  const bool bracketed = after.take('(');
  if (is_digit(after.peek()) || weekday_named(take_name(after)).number == 0 ||
      (bracketed && !after.take(')'))) {
    return;
  }
  after.take_spaces();
  at = after;
}

// After a T, the colons may be left out, and so may the minutes.
bool take_iso_time(Cursor& at, Stamp& stamp) {
  const bool has_marks = at_time_of_day(at) || (at.peek(2) == '-' && at.peek(5) == '-');
  return (has_marks ? take_time_of_day(at, stamp) : take_marked_time(at, stamp.clock, "")) &&
         take_stamp_ending(at, stamp.zone);
}

}  // namespace

bool at_time_of_day(const Cursor& at) {
  return is_digit(at.peek()) && (at.peek(1) == ':' || (is_digit(at.peek(1)) && at.peek(2) == ':'));
}

void take_zones(Cursor& at, Zone& zone) {
  at.take_spaces();
  for (int i = 0; i < 2 && !at.done() && take_zone(at, zone); ++i) at.take_spaces();
}

bool take_time_of_day(Cursor& at, Stamp& stamp) {
  const Meridiem before = take_leading_meridiem(at);
  if (!take_any_clock(at, stamp.clock) || !apply_meridiem(before, stamp.clock.hour)) return false;
  if (at.done()) return true;
  at.take_any({" Uhr", " uur", " hrs"});
  take_zones(at, stamp.zone);
  return true;
}

bool take_rest_of_stamp(Cursor& at, Stamp& stamp) {
  if (at.done()) return true;
  if (at.take_without_case("T")) return take_iso_time(at, stamp);
  // Straight after the day, a hyphen more likely starts a serial number than a time or an offset.
  if (is_digit(at.peek()) || (at.peek() == '-' && at.left() < 9)) return false;
  if (!at.take(':') && !at.take('_') && !at.take('-')) {
    at.take(',');
    at.take_spaces();
    if (at.done()) return false;
    if (!is_digit(at.peek())) {
      const bool has_word = at.take_any({"at ", "um ", "om ", "à ", "às ", "a las ", "alle ",
                                         "ore ", "kl. ", "klo ", "в ", "- ", "@ "});
      if (!has_word) skip_trailing_weekday(at);
      if (!has_word && !is_digit(at.peek()) && is_ascii(at.peek())) {
        // With no time, a word is a zone only if it is known as one.
        return take_stamp_ending(at, stamp.zone) &&
               (stamp.zone.name.empty() || stamp.zone.name.find('/') != std::string_view::npos);
      }
    }
  }
  return take_time_of_day(at, stamp) && take_stamp_ending(at, stamp.zone);
}

}  // namespace rowsort::values
