#include "values/date.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "values/calendar_names.h"

namespace rowsort::values {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day day_of(const Stamp& stamp, bool day_first) {
  const bool swap = !day_first && stamp.mark != 0;
  return {chrono::year(static_cast<int>(stamp.year)), chrono::month(swap ? stamp.day : stamp.month),
          chrono::day(swap ? stamp.month : stamp.day)};
}

// Of a valid stamp's midnight, as if it were in UTC.
std::int64_t midnight_of(const Stamp& stamp, bool day_first) {
  return chrono::sys_days(day_of(stamp, day_first)).time_since_epoch().count() * kSecondsPerDay;
}

constexpr std::string_view kFields = "YymdejbBhaAHIMSfpzZs%";

using Shorthand = std::pair<char, std::string_view>;
constexpr auto kShorthands = std::to_array<Shorthand>(
    {{'F', "%Y-%m-%d"}, {'D', "%m/%d/%y"}, {'T', "%H:%M:%S"}, {'R', "%H:%M"}});

class FormatScanner {
 public:
  FormatScanner(std::string_view text, Stamp& stamp) : at_(text), stamp_(stamp) {
    stamp.leave_out_year();
  }

  bool scan(std::string_view format) {
    for (std::size_t i = 0; i < format.size(); ++i) {
      if (format[i] == ' ') {
        at_.take_spaces();
      } else if (format[i] == '.' && follows_name(format, i)) {
        at_.take('.');  // "mai" has none
      } else if (!(format[i] == '%' ? take_field(format[++i]) : at_.take(format[i]))) {
        return false;
      }
    }
    if (is_absolute_) stamp_.zone = {.is_explicit = true};
    return at_.done() && apply_meridiem(meridiem_, stamp_.clock.hour) &&
           (day_of_year_ == 0 || stamp_.set_day_of_year(day_of_year_));
  }

 private:
  static bool follows_name(std::string_view format, std::size_t at) {
    return format.substr(0, at).ends_with("%b") || format.substr(0, at).ends_with("%a");
  }

  bool take_field(char field) {
    unsigned number = 0;
    switch (field) {
      case 'Y':
        return at_.take_number(4, 4, stamp_.year);
      case 'y':
        if (!at_.take_number(2, 2, number)) return false;
        stamp_.set_two_digit_year(number);
        return true;
      case 'm':
        return at_.take_number(1, 2, stamp_.month);
      case 'd':
      case 'e':
        at_.take(' ');
        return at_.take_number(1, 2, stamp_.day);
      case 'j':
        return at_.take_number(1, 3, day_of_year_) && day_of_year_ != 0;
      case 'b':
      case 'B':
      case 'h':
        stamp_.month = month_named(take_name(at_)).number;
        return stamp_.month != 0;
      case 'a':
      case 'A':
        return weekday_named(take_name(at_)).number != 0;
      case 'H':
      case 'I':
        if (!at_.take_number(1, 2, number)) return false;
        stamp_.clock.hour = number;
        return true;
      case 'M':
        return at_.take_number(1, 2, stamp_.clock.minute);
      case 'S':
        return at_.take_number(1, 2, stamp_.clock.second);
      case 'f':
        if (!is_digit(at_.peek())) return false;
        stamp_.clock.nanos = take_nanos(at_);
        return true;
      case 'p':
        meridiem_ = take_meridiem(at_);
        return meridiem_ != Meridiem::kNone;
      case 'z':
      case 'Z':
        return take_zone(at_, stamp_.zone);
      case 's':
        return take_epoch_seconds();
      default:
        return at_.take('%');
    }
  }

  bool take_epoch_seconds() {
    std::string_view digits = at_.take_digits();
    is_absolute_ = true;
    if (digits.size() == 13 || digits.size() == 16 || digits.size() == 19) {
      Cursor fraction(digits.substr(10));
      stamp_.clock.nanos = take_nanos(fraction);
      digits = digits.substr(0, 10);
    }
    return !digits.empty() && digits.size() <= 12 &&
           stamp_.set_seconds_since_1970(static_cast<std::int64_t>(value_of(digits)));
  }

  Cursor at_;
  Stamp& stamp_;
  Meridiem meridiem_ = Meridiem::kNone;
  unsigned day_of_year_ = 0;
  bool is_absolute_ = false;
};

}  // namespace

void Stamp::set_joined_day(std::string_view digits) {
  const auto value = static_cast<unsigned>(value_of(digits));
  year = value / 10'000;
  month = value / 100 % 100;
  day = value % 100;
  if (digits.size() == 6) set_two_digit_year(year);
}

bool Stamp::set_day(chrono::sys_days days) {
  if (days < chrono::sys_days(chrono::year(0) / 1 / 1) ||
      days > chrono::sys_days(chrono::year(9999) / 12 / 31)) {
    return false;
  }
  const chrono::year_month_day date(days);
  year = static_cast<unsigned>(static_cast<int>(date.year()));
  month = static_cast<unsigned>(date.month());
  day = static_cast<unsigned>(date.day());
  return true;
}

bool Stamp::set_day_of_year(unsigned number) {
  const unsigned written = year;
  const chrono::sys_days first = chrono::year(static_cast<int>(year)) / 1 / 1;
  return set_day(first + chrono::days(static_cast<int>(number) - 1)) && year == written;
}

bool Stamp::set_seconds_since_1970(std::int64_t seconds) {
  const auto days = chrono::floor<chrono::days>(chrono::seconds(seconds));
  const auto rest = static_cast<unsigned>(seconds - days.count() * kSecondsPerDay);
  clock.hour = rest / 3600;
  clock.minute = rest / 60 % 60;
  clock.second = rest % 60;
  return set_day(chrono::sys_days(days));
}

bool Stamp::is_valid(bool day_first) const {
  const bool ends_the_day =
      clock.hour == 24 && clock.minute == 0 && clock.second == 0 && clock.nanos == 0;
  return (clock.hour < 24 || ends_the_day) && clock.minute < 60 && clock.second <= 60 &&
         day_of(*this, day_first).ok();
}

std::int64_t Stamp::local_seconds(bool day_first) const {
  return midnight_of(*this, day_first) + static_cast<int>(clock.seconds());
}

bool Stamp::look_up_zone(bool day_first, const LocalZone* local) {
  const auto look_up = [&](std::string_view name) {
    const std::optional<Offsets> offsets = offsets_in(name, local_seconds(day_first));
    if (offsets) zone.offset = offsets->later;
    return offsets.has_value();
  };
  if (zone.name.empty() ? zone.is_explicit || zone.offset != 0
                        : zone.name.find('/') != std::string_view::npos && look_up(zone.name)) {
    return true;
  }
  if (local == nullptr) return zone.name.empty();
  zone.offset = local->offset;
  return local->name.empty() || look_up(local->name);
}

void Stamp::move_to_utc() {
  if (!is_valid(/*day_first=*/true) || year == 0 || year == 9999) return;
  const unsigned second = std::exchange(clock.second, 0);  // which may be a leap second
  set_seconds_since_1970(midnight_of(*this, /*day_first=*/true) +
                         static_cast<int>(clock.seconds()) - std::exchange(zone.offset, 0));
  clock.second = second;
}

void Stamp::append_to(Bytes& out, bool day_first) const {
  // A leap second is taken as a second half of the one before it.
  const bool leap = clock.second == 60;
  int seconds = static_cast<int>(clock.seconds()) - (leap ? 1 : 0) - zone.offset;
  chrono::year_month_day date = day_of(*this, day_first);
  if (seconds < 0 || seconds >= kSecondsPerDay) {
    const auto carried = chrono::floor<chrono::days>(chrono::seconds(seconds));
    date = chrono::sys_days(date) + carried;
    seconds -= static_cast<int>(carried.count()) * kSecondsPerDay;
  }
  out.end_at(put_instant(out.room(16), static_cast<int>(date.year()),
                         static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                         static_cast<unsigned>(seconds),
                         clock.nanos + (leap ? kNanosPerSecond : 0)));
}

DateFormat::DateFormat(std::string_view format) {
  Cursor at(format);
  while (true) {
    format_ += at.take_while([](char c) { return c != '%'; });
    if (!at.take('%')) return;
    at.take('-');  // as in %-d; leading zeros are optional anyway
    const char field = at.peek();
    const auto* const shorthand = std::ranges::find(kShorthands, field, &Shorthand::first);
    if (shorthand != kShorthands.end()) {
      format_ += shorthand->second;
    } else if (kFields.find(field) != std::string_view::npos) {
      format_ += {'%', field};
    } else {
      fail(kUsage,
           "a date format has no field {}. Use %Y %y %m %d %e %j %b %B %a %A %H %I %M %S %f %p %z "
           "%Z %s %F %D %T %R or %%.",
           in_quotes(fmt::format("%{}", at.rest().substr(0, 1))));
    }
    at.skip(1);
  }
}

bool DateFormat::parse(std::string_view text, Stamp& stamp) const {
  return FormatScanner(text, stamp).scan(format_);
}

}  // namespace rowsort::values
