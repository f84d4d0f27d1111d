// Dates with their times and zones: as people and programs write them, and as key bytes.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "values/clock.h"
#include "values/zones.h"

namespace rowsort::values {

inline constexpr int kSecondsPerDay = 86'400;

constexpr unsigned full_year(unsigned two_digits) {
  return two_digits + (two_digits >= 69 ? 1900 : 2000);
}

// A date's fields, as written. They are not yet known to make a date.
struct Stamp {
  unsigned year = 0;
  unsigned month = 1;
  unsigned day = 1;
  Clock clock{};
  Zone zone{};
  char mark = 0;  // of 5/3/2024 or 5.3.2024, whose `day` and `month` are as read day first
  bool has_year = true;
  bool has_short_year = false;
  bool doubtful_century = false;
  bool day_may_be_year = false;  // Jan 20
  bool is_evidence = true;

  bool operator==(const Stamp&) const = default;

  // A leap year stands in, so that 29 February is a date.
  void leave_out_year(bool may_be_the_day = false) {
    year = 2000;
    has_year = false;
    day_may_be_year = may_be_the_day;
  }
  void take_day_as_year() {
    set_two_digit_year(day);
    day = 1;
    has_year = true;
  }

  void set_two_digit_year(unsigned digits) {
    year = full_year(digits);
    has_short_year = true;
    doubtful_century = digits >= 50 && digits <= 68;
  }
  // 20240305 or 240305.
  void set_joined_day(std::string_view digits);
  // These fail outside the years 0 to 9999. The last sets the clock too, but not its nanos.
  bool set_day(std::chrono::sys_days days);
  bool set_day_of_year(unsigned number);
  bool set_seconds_since_1970(std::int64_t seconds);

  [[nodiscard]] bool is_valid(bool day_first) const;
  // For these, it must be valid under that reading. The first is since 1970, whatever the zone.
  [[nodiscard]] std::int64_t local_seconds(bool day_first) const;
  // Sets the offset from the zone's name, if that is in the tz database; or else from `local`,
  // which may be null, unless it has one. Fails if a name is left unknown. A time that the clocks
  // show twice is the later one.
  bool look_up_zone(bool day_first, const LocalZone* local = nullptr);
  void append_to(Bytes& out, bool day_first) const;
  // Leaves a stamp as it is if it is no date day first, or if its year might go out of range.
  void move_to_utc();
};

// Three bytes for a day, three more for seconds, and up to five for less. The day is not counted
// from an epoch, since its fields side by side order just as well. An offset can make the year -1.
inline char* put_instant(char* to, int year, unsigned month, unsigned day, unsigned seconds,
                         std::uint32_t nanos) {
  const bool more = seconds != 0 || nanos != 0;
  const unsigned fields = static_cast<unsigned>(year + 1) << 9 | month << 5 | day;
  to = put_big_endian(to, (kMinLead << 16) + with_more(fields, more), 3);
  return more ? put_seconds(to, seconds, 3, nanos) : to;
}

// Whether the text is shaped like a date. `stamp` must be new. With `year_first`, 22/12/30 is in
// 2022.
bool parse_date(std::string_view text, Stamp& stamp, bool year_first = false);

// The same grammar, for a stamp that other text may follow: takes a day and a time, with any zone,
// as date_time.h reads them in a line. Months are English. The cursor is unusable if it fails.
bool take_stamp(Cursor& at, Stamp& stamp);

// The argument of date(%FORMAT). It is like strptime's, but no locale or time zone can change it.
class DateFormat {
 public:
  // Throws if the format has a field that is not known.
  explicit DateFormat(std::string_view format);

  // Whether all of the text has the format. `stamp` must be new.
  bool parse(std::string_view text, Stamp& stamp) const;

 private:
  std::string format_;  // with shorthands such as %T spelt out
};

}  // namespace rowsort::values
