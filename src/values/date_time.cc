#include "values/date_time.h"

#include <cstdlib>
#include <utility>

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

bool at_end_of_word(const Cursor& at) {
  const char c = at.peek();
  return is_blank(c) || at.done() || is_line_end(c) ||
         std::string_view("]):,;|\"").find(c) != std::string_view::npos;
}

bool at_zulu(const Cursor& at) { return to_lower(at.peek()) == 'z' && !is_letter(at.peek(1)); }

void take_fraction_in_line(Cursor& at, Clock& clock) {
  const char mark = at.peek();
  if ((mark != '.' && mark != ',' && mark != ':') || !is_digit(at.peek(1))) return;
  Cursor after = at;
  after.skip(1);
  const std::uint32_t nanos = take_nanos(after);
  const std::size_t digits = after.since(at).size() - 1;
  // A comma may be a delimiter too: before 120.5 or 120kg, or a short number that ends a cell.
  const char next = after.peek();
  const bool is_cut_off = next == '.' || (is_letter(next) && !at_zulu(after));
  const bool is_short_fraction =
      mark == ',' && (is_letter(next) || next == ' ' || next == '+' || next == '-' || next == ']');
  if (mark == '.' || ((digits >= 3 || is_short_fraction) && !is_cut_off)) {
    clock.nanos = nanos;
  } else if (digits < 3 && mark == ':') {
    clock.nanos = nanos / (digits == 1 ? 100 : 10);  // milliseconds, with no zeros to pad them
  } else {
    return;
  }
  at = after;
}

void take_meridiem_in_line(Cursor& at, Clock& clock) {
  const char half = to_lower(at.peek(at.peek() == ' ' ? 1 : 0));
  if (half != 'a' && half != 'p' && is_ascii(half)) return;
  Cursor after = at;
  const Meridiem meridiem = take_meridiem(after);
  if (meridiem != Meridiem::kNone && at_end_of_word(after) && clock.hour != 0 &&
      apply_meridiem(meridiem, clock.hour))
    at = after;
}

// A message may start with a signed number too, so after a blank it must be a likely offset.
void take_offset_in_line(Cursor& at, Zone& zone) {
  Cursor after = at;
  const bool is_apart = after.take(' ');
  const Cursor sign = after;
  Zone read;
  if ((sign.peek() != '+' && sign.peek() != '-') || !is_digit(sign.peek(2)) ||
      !take_offset(after, read))
    return;
  const std::size_t size = after.since(sign).size();
  const bool is_likely =
      (size > 3 || sign.peek() == '+' || after.rest().starts_with(" [")) && at_end_of_word(after);
  if (size == 4 || std::abs(read.offset) >= 15 * 3600 || read.offset % (15 * 60) != 0 ||
      (is_apart && !is_likely))
    return;
  zone = read;
  at = after;
}

void take_zone_name_in_line(Cursor& at, Zone& zone) {
  Cursor after = at;
  if (!after.take(' ') || !is_capital(after.peek())) return;
  if (is_small(after.peek(1)) || after.peek(2) == '/') {
    if (!zone.is_explicit && take_tz_name(after, zone)) at = after;
    return;
  }
  if (!may_be_third_of_zone(after.peek(2))) return;
  const std::string_view name = after.take_while([](char c) { return is_capital(c); });
  if ((name == "UTC" || name == "GMT") && !is_letter(after.peek())) {
    if (!std::exchange(zone.is_explicit, true)) take_offset(after, zone);
  } else if (surely_names_zone(name) && at_end_of_word(after)) {
    zone.name = name;
  } else {
    return;
  }
  at = after;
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

// Inlining all its steps keeps the cursor in registers.
[[gnu::flatten]] bool finish_time_in_line(Cursor& position, Stamp& stamp) {
  Cursor at = position;
  Clock& clock = stamp.clock;
  if (clock.has_seconds) take_fraction_in_line(at, clock);
  stamp.zone.is_explicit = at_zulu(at);
  if (stamp.zone.is_explicit) {
    at.skip(1);
  } else {
    take_meridiem_in_line(at, clock);
    take_offset_in_line(at, stamp.zone);
    take_zone_name_in_line(at, stamp.zone);
  }
  position = at;
  return clock.hour < 24 && clock.minute < 60 && clock.second <= 60;
}

bool take_time_in_line(Cursor& at, Stamp& stamp, bool follows_sure_day) {
  Clock& clock = stamp.clock;
  unsigned hour = 0;
  if (!at.take_number(1, 2, hour)) return false;
  clock.hour = hour;
  const char mark = at.peek();
  if (!at.take(':') && !(follows_sure_day && (at.take('.') || at.take('-')))) return false;
  const std::size_t least = mark == ':' ? 1 : 2;
  if (!at.take_number(least, 2, clock.minute)) return false;
  clock.has_seconds = is_digit(at.peek(1)) && at.take(mark);
  const bool is_whole =
      clock.has_seconds ? at.take_number(least, 2, clock.second) : mark == ':' && follows_sure_day;
  return is_whole && !is_digit(at.peek()) && finish_time_in_line(at, stamp);
}

bool take_joined_time_in_line(Cursor& at, Stamp& stamp, bool follows_sure_day) {
  if (at.take(',') && at.peek() != ' ') return false;
  if (at.take_spaces()) {
    if (at.take('-')) at.take_spaces();
  } else if (!at.take_any({"T", "t", ":", "-", "_"})) {
    return false;
  }
  return take_time_in_line(at, stamp, follows_sure_day);
}

bool take_late_year_in_line(Cursor& at, Stamp& stamp) {
  Cursor after = at;
  if (!after.take(' ')) return false;
  const std::string_view name = after.take_while([](char c) { return is_capital(c); });
  if (!name.empty() && !(after.take(' ') && may_name_zone(name))) return false;
  const std::string_view year = after.take_digits();
  const char next = after.peek();
  if (year.size() != 4 || (year[0] != '1' && year[0] != '2') || is_letter(next) || next == '-' ||
      next == '/')
    return false;
  stamp.year = static_cast<unsigned>(value_of(year));
  if (!name.empty()) stamp.zone.name = name;
  at = after;
  if (!stamp.zone.is_explicit) take_offset_in_line(at, stamp.zone);
  return true;
}

}  // namespace rowsort::values
