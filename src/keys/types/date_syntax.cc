#include "keys/types/date_syntax.h"

#include <array>

#include "keys/types/calendar_names.h"

namespace rowsort::keys {
namespace {

namespace chrono = std::chrono;

constexpr auto kDateOpenings =
    std::to_array<Opening>({{"0123456789["}, kMonthOpening, kWeekdayOpening});

struct Zone {
  std::string_view name;
  int hours;
};

constexpr auto kZones = std::to_array<Zone>({{"Z", 0},
                                             {"UTC", 0},
                                             {"GMT", 0},
                                             {"UT", 0},
                                             {"EDT", -4},
                                             {"EST", -5},
                                             {"CDT", -5},
                                             {"CST", -6},
                                             {"MDT", -6},
                                             {"MST", -7},
                                             {"PDT", -7},
                                             {"PST", -8}});

bool take_offset(Cursor& at, int& offset) {
  Cursor after = at;
  const bool behind = after.take('-') || after.take("−");
  if (!behind && !after.take('+')) return false;
  const std::string_view digits = after.take_digits();
  if (digits.empty() || digits.size() > 4) return false;
  auto hours = static_cast<unsigned>(value_of(digits));
  unsigned minutes = 0;
  if (digits.size() > 2) {
    minutes = hours % 100;
    hours /= 100;
  } else if (after.take(':') && !after.take_number(2, 2, minutes)) {
    return false;
  }
  if (hours > 23 || minutes > 59) return false;
  offset = static_cast<int>(hours * 60 + minutes) * (behind ? -60 : 60);
  at = after;
  return true;
}

class DateScanner {
 public:
  DateScanner(std::string_view text, Stamp& stamp) : at_(text), stamp_(stamp) {}

  bool scan() {
    if (is_letter(at_.peek())) skip_weekday();
    if (!(is_letter(at_.peek()) ? take_from_month_name() : take_from_digits())) return false;
    return at_.done() || (!has_time_ && take_time_and_zone() && at_.done());
  }

 private:
  void skip_weekday() {
    Cursor after = at_;
    if (weekday_named(after.take_letters()) == 0) return;
    after.take('.');
    after.take(',');
    after.take_spaces();
    at_ = after;
  }

  // Whatever stands between a month's name and a number.
  void skip_separator() {
    if (at_.take('-') || at_.take('/')) return;
    at_.take('.');
    at_.take(',');
    at_.take_spaces();
  }

  void skip_ordinal_ending() {
    for (const std::string_view ending : {"st", "nd", "rd", "th"}) {
      if (at_.take_without_case(ending)) return;
    }
  }

  bool take_year(bool may_be_short) {
    const std::string_view digits = at_.take_digits();
    // In 5 Mar 10:15:20, the 10 is an hour.
    const bool is_short = may_be_short && digits.size() == 2 && at_.peek() != ':';
    if (digits.size() != 4 && !is_short) return false;
    stamp_.year = static_cast<unsigned>(value_of(digits));
    if (is_short) stamp_.set_two_digit_year(stamp_.year);
    return true;
  }

  bool take_from_digits() {
    const std::string_view first = at_.take_digits();
    if (first.empty() || first.size() > 8) return false;
    const auto value = static_cast<unsigned>(value_of(first));
    if (first.size() == 8) {
      stamp_.year = value / 10'000;
      stamp_.month = value / 100 % 100;
      stamp_.day = value % 100;
      return at_.done() || at_.peek() == 'T';
    }
    if (first.size() == 4) {
      stamp_.year = value;
      return take_after_year();
    }
    stamp_.day = value;
    return first.size() <= 2 && !at_.done() && take_after_day(first.size());
  }

  static bool is_separator(char c) { return c == '/' || c == '-' || c == '.'; }

  // 2024-03-05, 2024/3/5, 2024-Mar-05, 2024-03 or 2024-W10-2.
  bool take_after_year() {
    if (at_.take("-W")) return take_iso_week();
    const char separator = at_.peek();
    if (!is_separator(separator)) return false;
    at_.skip(1);
    if (separator == '-' && at_.left() == 2) return at_.take_number(2, 2, stamp_.month);
    return (at_.take_number(1, 2, stamp_.month) || take_month_name(at_, stamp_.month)) &&
           at_.take(separator) && at_.take_number(1, 2, stamp_.day);
  }

  // Week 1 holds 4 January, and a week belongs to the year of its Thursday.
  bool take_iso_week() {
    unsigned week = 0;
    unsigned weekday = 1;
    if (!at_.take_number(2, 2, week)) return false;
    if (at_.take('-') && !at_.take_number(1, 1, weekday)) return false;
    const chrono::year year(static_cast<int>(stamp_.year));
    const chrono::sys_days fourth = year / 1 / 4;
    const chrono::sys_days monday = fourth - (chrono::weekday(fourth) - chrono::Monday) +
                                    chrono::weeks(static_cast<int>(week) - 1);
    return weekday >= 1 && weekday <= 7 &&
           chrono::year_month_day(monday + chrono::days(3)).year() == year &&
           stamp_.set_day(monday + chrono::days(weekday - 1));
  }

  // 5/3/2024, 5.3.2024, 5 Mar 2024 or 05-Mar-24.
  bool take_after_day(std::size_t day_digits) {
    const char separator = at_.peek();
    if (!is_separator(separator) || !is_digit(at_.peek(1))) {
      skip_ordinal_ending();
      skip_separator();
      if (!take_month_name(at_, stamp_.month)) return false;
      skip_separator();
      return take_year(/*may_be_short=*/true);
    }
    at_.skip(1);
    const bool padded = day_digits == 2 && is_digit(at_.peek(1));
    stamp_.order = separator == '.' ? Stamp::Order::kDotted : Stamp::Order::kUndotted;
    // 1.2.10 is more likely a version.
    return at_.take_number(1, 2, stamp_.month) && at_.take(separator) &&
           take_year(/*may_be_short=*/separator != '.' || padded);
  }

  // March 5, 2024; Mar 2024; or Mar 5 10:00:00 2024, as C's asctime() and `date` print it.
  bool take_from_month_name() {
    if (!take_month_name(at_, stamp_.month)) return false;
    skip_separator();
    if (Cursor(at_).take_digits().size() == 4) return take_year(/*may_be_short=*/false);
    if (!at_.take_number(1, 2, stamp_.day) || is_digit(at_.peek())) return false;
    skip_ordinal_ending();
    skip_separator();
    has_time_ = at_.peek(2) == ':' || at_.peek(1) == ':';
    if (has_time_) {
      if (!take_clock(at_, stamp_.clock) || !at_.take_spaces()) return false;
      if (take_zone(at_, stamp_.offset)) at_.take_spaces();
    }
    return take_year(/*may_be_short=*/!has_time_);
  }

  // After a T, the colons may be left out, and so may the minutes.
  bool take_time_after_t() {
    if (at_.peek(2) == ':' || at_.peek(1) == ':') return take_clock(at_, stamp_.clock);
    Clock& clock = stamp_.clock;
    unsigned hour = 0;
    if (!at_.take_number(2, 2, hour)) return false;
    clock.hour = hour;
    if (at_.take_number(2, 2, clock.minute) && at_.take_number(2, 2, clock.second) &&
        is_digit(at_.peek(1)) && (at_.take('.') || at_.take(','))) {
      clock.nanos = take_nanos(at_);
    }
    return true;
  }

  bool take_time_and_zone() {
    if (at_.take_without_case("T")) return take_time_after_t() && take_ending();
    // Straight after the day, a hyphen more likely starts a serial number than an offset.
    if (at_.peek() == '-' || is_digit(at_.peek())) return false;
    if (at_.take(':') || at_.take('_')) return take_clock(at_, stamp_.clock) && take_ending();
    at_.take(',');
    at_.take_spaces();
    const bool has_time = at_.take("at ") || is_digit(at_.peek());
    return !at_.done() && (!has_time || take_clock(at_, stamp_.clock)) && take_ending();
  }

  // Nothing, or a zone. An offset may be followed by its name: (CET), [Europe/Paris] or CET.
  bool take_ending() {
    at_.take_spaces();
    if (at_.done()) return true;
    if (!take_zone(at_, stamp_.offset)) return false;
    at_.take_spaces();
    const std::string_view name = at_.rest();
    const bool bracketed = (name.starts_with('(') && name.ends_with(')')) ||
                           (name.starts_with('[') && name.ends_with(']'));
    if (bracketed) at_.skip(name.size());
    const std::size_t capitals = at_.take_while(is_capital).size();
    return capitals == 0 || capitals >= 3;  // not a misplaced AM or PM
  }

  Cursor at_;
  Stamp& stamp_;
  bool has_time_ = false;
};

}  // namespace

bool parse_date(std::string_view text, Stamp& stamp) {
  // Web logs put their stamps in brackets.
  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  return DateScanner(text, stamp).scan();
}

bool take_zone(Cursor& at, int& offset) {
  Cursor after = at;
  const std::string_view name = after.take_letters();
  if (name.empty()) return take_offset(at, offset);
  for (const Zone& zone : kZones) {
    if (!equal_without_case(name, zone.name)) continue;
    offset = zone.hours * 3600;
    if (zone.hours == 0) take_offset(after, offset);
    at = after;
    return true;
  }
  return false;
}

bool take_month_name(Cursor& at, unsigned& month) {
  const std::string_view word = at.take_letters();
  month = equal_without_case(word, "Sept") ? 9 : month_named(word);
  return month != 0;
}

std::span<const Opening> date_openings() { return kDateOpenings; }

}  // namespace rowsort::keys
