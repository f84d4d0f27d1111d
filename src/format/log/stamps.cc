#include "format/log/stamps.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "values/calendar_names.h"
#include "values/date_time.h"
#include "values/swar.h"

namespace rowsort::format {
namespace {

// The day need not exist in its month, and the two may yet swap.
bool end_stamp(const Cursor& at, LogStamp& stamp) {
  stamp.end = at.rest().data();
  if (stamp.form == StampForm::kDated && !stamp.clock.has_seconds) stamp.form = StampForm::kMinutes;
  return stamp.month - 1 < (stamp.mark != 0 ? 31U : 12U) &&
         (stamp.day - 1 < 31 || stamp.form == StampForm::kShortYear);
}

void start_stamp(std::string_view text, StampForm form, LogStamp& stamp) {
  stamp = {{}, text.data(), nullptr, form};
}

bool take_date_and_time(Cursor& at, LogStamp& stamp) {
  if (!values::take_stamp(at, stamp)) return false;
  if (!stamp.has_year) stamp.form = StampForm::kNoYear;
  if (stamp.mark != 0)
    stamp.form = stamp.has_short_year ? StampForm::kShortYear : StampForm::kYearLast;
  return true;
}

// 03-05 08:30:00, or else nothing.
bool take_month_and_day(Cursor& at, LogStamp& stamp) {
  Cursor after = at;
  unsigned month = 0;
  unsigned day = 0;
  after.take_number(1, 2, month);
  const char mark = after.peek();
  if (!after.take_any({"-", "/", "."}) || !after.take_number(1, 2, day) ||
      !(after.take_spaces() || (mark == '/' && after.take('-'))))
    return false;
  stamp.form = StampForm::kNoYear;
  stamp.month = month;
  stamp.day = day;
  at = after;
  return true;
}

// 20240305 or 240305, and a time that may have no colons either.
bool take_joined_digits(Cursor& at, LogStamp& stamp) {
  stamp.set_joined_day(at.take_digits());
  const char between = at.peek();
  if (between != 'T' && between != ' ' && between != '-' && between != '_') return false;
  if (stamp.has_short_year) stamp.form = StampForm::kDigits;
  Cursor after = at;
  after.skip(1);
  const std::string_view digits = after.take_digits();
  if (digits.size() != 6) return values::take_joined_time_in_line(at, stamp, !stamp.has_short_year);
  if (between != 'T') stamp.form = StampForm::kDigits;
  const auto time = static_cast<unsigned>(value_of(digits));
  stamp.clock = {
      .hour = time / 10'000, .minute = time / 100 % 100, .second = time % 100, .has_seconds = true};
  at = after;
  return values::finish_time_in_line(at, stamp);
}

// Seconds, or thousandths of them and so on.
bool take_epoch(Cursor& at, std::size_t digits, LogStamp& stamp) {
  if (at.peek() != '1' || digits > 19 || digits % 3 != 1) return false;
  stamp.form = StampForm::kEpoch;
  stamp.zone.is_explicit = true;
  stamp.set_seconds_since_1970(static_cast<std::int64_t>(value_of(at.rest().substr(0, 10))));
  at.skip(10);
  if (digits > 10 || (is_digit(at.peek(1)) && at.take('.')))
    stamp.clock.nanos = values::take_nanos(at);
  return !is_letter(at.peek());
}

bool take_any_stamp(Cursor& at, LogStamp& stamp) {
  const std::size_t digits = Cursor(at).take_digits().size();
  if (digits == 0) return is_letter(at.peek()) && take_date_and_time(at, stamp);
  if (digits == 4) return take_date_and_time(at, stamp);
  if (digits == 6 || digits == 8) return take_joined_digits(at, stamp);
  if (digits > 2) return digits >= 10 && take_epoch(at, digits, stamp);
  if (at.peek(digits) == ':') {
    stamp.form = StampForm::kClock;
    stamp.year = 1970;
  } else if (!take_month_and_day(at, stamp)) {
    return take_date_and_time(at, stamp);
  }
  return values::take_time_in_line(at, stamp);
}

constexpr std::size_t kSyslogDay = 7;

// The commonest days have fixed layouts: "2024-03-05T", "Mar  5 " and "05/Mar/2024:". Returns the
// size of the one that padded text starts with, or 0.
std::size_t read_fixed_day(const char* from, values::Stamp& stamp) {
  using swar::byte_at;
  using swar::Pattern;
  constexpr Pattern kYearAndMonth("0000-00-");
  constexpr Pattern kDay("00");
  constexpr Pattern kAccessYear("/0000:");
  std::uint64_t year = 0;
  std::uint64_t day = 0;
  if (kYearAndMonth.read(from, year) && kDay.read(from + 8, day)) {
    stamp.year = 100 * byte_at(year, 0) + byte_at(year, 2);
    stamp.month = byte_at(year, 5);
    stamp.day = byte_at(day, 0);
    return from[10] == 'T' || from[10] == ' ' ? 11 : 0;
  }
  if (from[3] == ' ' && (from[4] == ' ' || is_digit(from[4])) && is_digit(from[5]) &&
      from[6] == ' ') {
    stamp.month = values::english_month({from, 3});
    stamp.day = 10 * (from[4] & 0xFU) + (from[5] & 0xFU);
    return stamp.month != 0 ? kSyslogDay : 0;
  }
  if (from[2] != '/' || !kDay.read(from, day) || !kAccessYear.read(from + 6, year)) return 0;
  stamp.year = 100 * byte_at(year, 1) + byte_at(year, 3);
  stamp.month = values::english_month({from + 3, 3});
  stamp.day = byte_at(day, 0);
  return stamp.month != 0 ? 12 : 0;
}

char* write_two_digits(unsigned number, char after, char* to) {
  to[0] = static_cast<char>('0' + number / 10);
  to[1] = static_cast<char>('0' + number % 10);
  to[2] = after;
  return to + 3;
}

char* write_year(unsigned year, char after, char* to) {
  return write_two_digits(year % 100, after, write_two_digits(year / 100, 0, to) - 1);
}

}  // namespace

// It runs twice for each entry, so all but the plain reader is inlined.
[[gnu::flatten]] bool read_stamp(std::string_view text, LogStamp& stamp) {
  using swar::byte_at;
  constexpr swar::Pattern kTime("00:00:00");
  start_stamp(text, StampForm::kDated, stamp);
  const std::size_t day = read_fixed_day(text.data(), stamp);
  std::uint64_t time = 0;
  if (day == 0 || text.size() < day + 8 || !kTime.read(&text[day], time) ||
      is_digit(text.data()[day + 8])) {
    return read_stamp_plainly(text, stamp);
  }
  stamp.clock = {.hour = byte_at(time, 0),
                 .minute = byte_at(time, 3),
                 .second = byte_at(time, 6),
                 .has_seconds = true};
  Cursor at(text.substr(day + 8));
  if (!values::finish_time_in_line(at, stamp)) return false;
  if (day == kSyslogDay && !values::take_late_year_in_line(at, stamp)) {
    stamp.leave_out_year();
    stamp.form = StampForm::kNoYear;
  }
  return end_stamp(at, stamp);
}

[[gnu::noinline]] bool read_stamp_plainly(std::string_view text, LogStamp& stamp) {
  start_stamp(text, StampForm::kDated, stamp);
  Cursor at(text);
  if (Cursor after = at;
      is_letter(at.peek()) && values::english_weekday(after.take_letters()) != 0) {
    after.take(',');
    if (!after.take_spaces()) return false;
    at = after;
  }
  return take_any_stamp(at, stamp) && end_stamp(at, stamp);
}

bool read_glog_stamp(std::string_view text, LogStamp& stamp) {
  start_stamp(text, StampForm::kNoYear, stamp);
  Cursor at(text);
  return at.take_number(2, 2, stamp.month) && at.take_number(2, 2, stamp.day) && at.take(' ') &&
         values::take_time_in_line(at, stamp) && end_stamp(at, stamp);
}

bool read_uptime(std::string_view text, LogStamp& stamp) {
  start_stamp(text, StampForm::kUptime, stamp);
  Cursor at(text);
  at.take_spaces();
  unsigned seconds = 0;
  if (!at.take_number(1, 9, seconds) || !at.take('.') || Cursor(at).take_digits().size() != 6)
    return false;
  stamp.set_seconds_since_1970(seconds);
  stamp.clock.nanos = values::take_nanos(at);
  return at.peek() == ']' && end_stamp(at, stamp);
}

bool read_epoch(std::string_view text, LogStamp& stamp) {
  Cursor at(text);
  const std::string_view whole = at.take_digits();
  const std::string_view fraction = at.take('.') ? at.take_digits() : "";
  unsigned exponent = 0;
  if (at.take_any({"e+", "E+", "e", "E"}) && !at.take_number(1, 2, exponent)) return false;
  const std::size_t size = whole.size() + exponent;
  if (!at.done() || whole.empty() || whole[0] == '0' || size < 9 || size > 19 || size % 3 == 2)
    return false;
  std::array<char, 19> digits{};
  digits.fill('0');
  const std::size_t copied = whole.copy(digits.data(), digits.size());
  fraction.copy(digits.data() + copied, digits.size() - copied);
  const std::size_t of_seconds = 9 + size % 3;
  stamp = {{.zone = {.is_explicit = true}}, text.begin(), text.end(), StampForm::kEpoch};
  stamp.set_seconds_since_1970(static_cast<std::int64_t>(value_of({digits.data(), of_seconds})));
  stamp.clock.nanos = static_cast<std::uint32_t>(value_of({&digits[of_seconds], 9}));
  return true;
}

std::optional<int> stated_offset(const LogStamp& stamp) {
  const values::Zone& zone = stamp.zone;
  if (stamp.form == StampForm::kEpoch) return std::nullopt;
  if (zone.is_explicit) return zone.offset;
  if (zone.name.empty()) return std::nullopt;
  if (zone.name.find('/') == std::string_view::npos) return values::offset_of(zone.name);
  const auto offsets = values::offsets_in(zone.name, stamp.local_seconds(stamp.month <= 12));
  return offsets ? std::optional(offsets->later) : std::nullopt;
}

char* write_stamp(values::Stamp& stamp, char* to) {
  const values::Clock& clock = stamp.clock;
  const values::Zone& zone = stamp.zone;
  if (stamp.mark != 0) {
    to = write_two_digits(stamp.day, stamp.mark, to);
    to = write_year(stamp.year, ' ', write_two_digits(stamp.month, stamp.mark, to));
  } else {
    // `date` is slow with an offset that changes the day.
    const int minutes = static_cast<int>(60 * clock.hour + clock.minute) - zone.offset / 60;
    if (minutes < 0 || minutes >= 24 * 60) stamp.move_to_utc();
    to = write_two_digits(stamp.month, '-', write_year(stamp.year, '-', to));
    to = write_two_digits(stamp.day, ' ', to);
  }
  to = write_two_digits(clock.minute, ':',
                        write_two_digits(static_cast<unsigned>(clock.hour), ':', to));
  to = write_two_digits(clock.second, '.', to) - (clock.nanos == 0 ? 1 : 0);
  for (std::uint32_t rest = clock.nanos; rest != 0; rest = rest % 1'000'000 * 1000) {
    *to = static_cast<char>('0' + rest / 100'000'000);
    to = write_two_digits(rest / 1'000'000 % 100, 0, to + 1) - 1;
  }
  if (zone.offset != 0) {
    const auto minutes = static_cast<unsigned>(std::abs(zone.offset) / 60);
    *to = zone.offset < 0 ? '-' : '+';
    return write_two_digits(minutes % 60, 0, write_two_digits(minutes / 60, ':', to + 1)) - 1;
  }
  if (zone.is_explicit) *to++ = 'Z';
  if (zone.is_explicit || zone.name.empty()) return to;
  *to = ' ';
  return std::ranges::copy(zone.name, to + 1).out;
}

}  // namespace rowsort::format
