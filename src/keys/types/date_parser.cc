#include "keys/types/date_parser.h"

#include "base/fail.h"
#include "keys/encode/batch.h"

namespace rowsort::keys {
namespace {

void write_stamp(values::Stamp& stamp, bool day_first, Cell& cell, Bytes& out) {
  if (stamp.doubtful_century) cell.note(DateStat::kDoubtfulCentury);
  if (!stamp.look_up_zone(day_first, cell.zone)) {
    cell.stats.add(DateStat::kUnknownZone);
    cell.note(DateStat::kUnknownZone, stamp.zone.name);
  }
  cell.stats.add(DateStat::kOutsideUtc, stamp.zone.offset != 0 ? 1 : 0);
  stamp.append_to(out, day_first);
}

DateFit count_without_year(Cell& cell, const values::Stamp& stamp) {
  const bool is_day = stamp.is_valid(/*day_first=*/true);
  if (!stamp.day_may_be_year) {
    cell.stats.add(DateStat::kNoYear, is_day ? 1 : 0);
    return {is_day, is_day, false};
  }
  cell.stats.add(DateStat::kDayOrYear);
  cell.stats.add(DateStat::kSurelyYear, is_day ? 0 : 1);
  cell.stats.insert(DateStat::kDayOrYear, stamp.day * 16 + stamp.month);
  cell.note(DateStat::kDayOrYear);
  return {true, true, false};
}

void count_if_year_may_be_first(Cell& cell, const values::Stamp& stamp) {
  const unsigned last = stamp.year % 100;
  if (stamp.month > 12 || last == 0 || last > 31) return;
  cell.stats.add(DateStat::kThreeShortParts);
  cell.stats.insert(DateStat::kThreeShortParts, stamp.day);
  cell.stats.insert(DateStat::kLastParts, last);
  cell.note(DateStat::kThreeShortParts);
}

std::int64_t lead(const ColumnStats& stats, Stat one, Stat other) {
  return static_cast<std::int64_t>(stats.count(one) - stats.count(other));
}

// The fast paths for one batch of dates, as Batch::encode_quickly() wants them.
// They leave the rare cases, such as 29 February, to the full parser.
class QuickDates {
 public:
  // Unless `is_utc`, it declines the dates that state no zone.
  QuickDates(bool day_first, bool is_utc) : day_first_(day_first), is_utc_(is_utc) {}

  [[gnu::always_inline]] char* put(std::string_view cell, char* to) {
    constexpr swar::Pattern kYearAndMonth("0000-00-");
    std::uint64_t pairs = 0;
    if (!kYearAndMonth.read(cell.data(), pairs)) return is_utc_ ? put_slashed(cell, to) : nullptr;
    return put_iso(cell, year_of(pairs), swar::byte_at(pairs, 5), to);
  }

  // Adds what count_date() would have, for the `accepted` cells.
  void count(std::uint64_t accepted, ColumnStats& stats) const {
    stats.add(DateStat::only(day_first_), one_sided_);
    stats.add(DateStat::kEither, accepted - one_sided_);
    stats.add(DateStat::kUndotted, undotted_);
    stats.add(DateStat::kOutsideUtc, outside_utc_);
  }

 private:
  static int year_of(std::uint64_t pairs) {
    return static_cast<int>(swar::byte_at(pairs, 0) * 100 + swar::byte_at(pairs, 2));
  }

  static bool is_day(unsigned month, unsigned day) {
    static constexpr std::array<std::uint8_t, 13> kDaysIn = {0,  31, 28, 31, 30, 31, 30,
                                                             31, 31, 30, 31, 30, 31};
    return month <= 12 && day - 1 < kDaysIn[month];
  }

  // From the pairs of HH:MM:SS. Anything out of range gives at least a whole day.
  static unsigned seconds_of(std::uint64_t pairs) {
    const unsigned minute = swar::byte_at(pairs, 3);
    const unsigned second = swar::byte_at(pairs, 6);
    if (minute > 59 || second > 59) return values::kSecondsPerDay;
    return swar::byte_at(pairs, 0) * 3600 + minute * 60 + second;
  }

  // Takes nothing, Z or +02:00 off `seconds`. It declines an offset that changes the day.
  bool apply_zone(std::string_view zone, unsigned& seconds) {
    constexpr swar::Pattern kOffset("00:00");
    if (zone.empty()) return is_utc_;
    if (zone.size() == 1) return zone[0] == 'Z';
    std::uint64_t pairs = 0;
    if (zone.size() != 6 || (zone[0] != '+' && zone[0] != '-') || !kOffset.read(&zone[1], pairs)) {
      return false;
    }
    seconds = zone[0] == '+' ? seconds - seconds_of(pairs) : seconds + seconds_of(pairs);
    if (seconds >= values::kSecondsPerDay) return false;
    outside_utc_ += static_cast<std::uint64_t>(seconds_of(pairs) != 0);
    return true;
  }

  // 2024-03-05, and 2024-03-05T08:30:00 with any fraction and offset.
  [[gnu::always_inline]] char* put_iso(std::string_view cell, int year, unsigned month, char* to) {
    constexpr swar::Pattern kDay("00");
    constexpr swar::Pattern kTime("00:00:00");
    constexpr swar::Pattern kMillis(".000");
    std::uint64_t pairs = 0;
    if (!kDay.read(cell.data() + 8, pairs)) return nullptr;
    const unsigned day = swar::byte_at(pairs, 0);
    if (!is_day(month, day)) return nullptr;
    if (cell.size() == 10 && is_utc_) return values::put_instant(to, year, month, day, 0, 0);

    if (cell.size() < 19 || (cell[10] != 'T' && cell[10] != ' ') || !kTime.read(&cell[11], pairs)) {
      return nullptr;
    }
    unsigned seconds = seconds_of(pairs);
    Cursor rest(cell);
    rest.skip(19);
    std::uint32_t nanos = 0;
    if (rest.left() >= 4 && !is_digit(rest.peek(4)) && kMillis.read(&cell[19], pairs)) {
      nanos = (swar::byte_at(pairs, 0) * 100 + swar::byte_at(pairs, 2)) * 1'000'000;
      rest.skip(4);
    } else if (is_digit(rest.peek(1)) && rest.take('.')) {
      nanos = values::take_nanos(rest);
    }
    if (seconds >= values::kSecondsPerDay || !apply_zone(rest.rest(), seconds)) return nullptr;
    return values::put_instant(to, year, month, day, seconds, nanos);
  }

  // Takes one or two digits and a slash, with no branch on which. Zero if they are not there.
  static unsigned take_part(const char*& from) {
    constexpr swar::Pattern kPart("00/");
    const auto padding = static_cast<std::uint64_t>(from[1] == '/');
    const std::uint64_t text = load<std::uint64_t>(from) << (8 * padding) | padding * '0';
    from += 3 - padding;
    std::uint64_t pairs = 0;
    return kPart.read(&text, pairs) ? swar::byte_at(pairs, 0) : 0;
  }

  // 5/3/2024 and 05/03/2024.
  [[gnu::always_inline]] char* put_slashed(std::string_view cell, char* to) {
    constexpr swar::Pattern kYear("0000");
    const char* from = cell.data();
    const unsigned first = take_part(from);
    const unsigned second = take_part(from);
    const unsigned day = day_first_ ? first : second;
    const unsigned month = day_first_ ? second : first;
    std::uint64_t pairs = 0;
    if (from + 4 != cell.data() + cell.size() || !kYear.read(from, pairs) || !is_day(month, day)) {
      return nullptr;
    }
    const bool one_sided = day > 12;
    const Stat stat = one_sided ? DateStat::only(day_first_) : DateStat::kSwappable;
    if (examples_.any_is_new(FirstExamples::bit(stat, day != month))) return nullptr;
    one_sided_ += static_cast<std::uint64_t>(one_sided);
    undotted_ += static_cast<std::uint64_t>(day != month);
    return values::put_instant(to, year_of(pairs), month, day, 0, 0);
  }

  bool day_first_;
  bool is_utc_;
  std::uint64_t outside_utc_ = 0;
  std::uint64_t one_sided_ = 0;
  std::uint64_t undotted_ = 0;
  FirstExamples examples_;
};

class DateParser : public Parser {
 public:
  DateParser(const ResolvedType& resolved, bool year_first)
      : day_first_(resolved.day_first),
        dotted_day_first_(resolved.dotted_day_first),
        year_first_(year_first),
        variant_(resolved.variant) {}

  bool write(Cell& cell, Bytes& out) override {
    values::Stamp stamp;
    const DateFit fit = count_date(cell, stamp, year_first_);
    const bool day_first = stamp.mark == '.' ? dotted_day_first_ : day_first_;
    if (!(day_first ? fit.day_first : fit.month_first)) return false;
    if (stamp.day_may_be_year) {
      if (variant_ == DateVariant::kMonthsAndYears) stamp.take_day_as_year();
      if (!stamp.is_valid(day_first)) return false;
    }
    if (stamp.has_year == (variant_ == DateVariant::kNoYears)) return false;
    write_stamp(stamp, day_first, cell, out);
    return true;
  }

  void encode(Batch& batch) override {
    if (year_first_ || variant_ == DateVariant::kNoYears) return batch.encode_plainly();
    QuickDates quick(day_first_, batch.zone() == nullptr);
    const std::size_t accepted =
        batch.encode_quickly([&](std::string_view cell, char* to) { return quick.put(cell, to); });
    quick.count(accepted, batch.stats());
  }

 private:
  bool day_first_;
  bool dotted_day_first_;
  bool year_first_;
  unsigned variant_;
};

}  // namespace

DateFit count_date(Cell& cell, values::Stamp& stamp, bool year_first) {
  if (!values::parse_date(cell.text, stamp, year_first)) return {};
  if (!stamp.has_year) return count_without_year(cell, stamp);
  const bool day_first = stamp.is_valid(/*day_first=*/true);
  cell.is_evidence = stamp.is_evidence;
  if (stamp.has_short_year && stamp.mark != 0) count_if_year_may_be_first(cell, stamp);
  if (stamp.mark == 0 || stamp.day == stamp.month) {
    cell.stats.add(DateStat::kEither, day_first && stamp.is_evidence ? 1 : 0);
    return {day_first, day_first, false};
  }
  const bool month_first = stamp.is_valid(/*day_first=*/false);
  if (!day_first && !month_first) return {};
  const bool dotted = stamp.mark == '.';
  cell.stats.add(dotted ? DateStat::kDotted : DateStat::kUndotted);
  if (dotted) cell.note(DateStat::kDotted);
  if (day_first && month_first) {
    cell.stats.add(DateStat::kEither);
    if (!dotted) cell.note(DateStat::kSwappable);
  } else {
    cell.stats.add(DateStat::only(day_first));
    cell.note(DateStat::only(day_first));
    if (dotted) {
      cell.stats.add(day_first ? DateStat::kDottedOnlyDayFirst : DateStat::kDottedOnlyMonthFirst);
    }
  }
  return {day_first, month_first, day_first && month_first};
}

DayFirstLead::DayFirstLead(const ColumnStats& stats)
    : dotted(lead(stats, DateStat::kDottedOnlyDayFirst, DateStat::kDottedOnlyMonthFirst)),
      others(lead(stats, DateStat::kOnlyDayFirst, DateStat::kOnlyMonthFirst) - dotted) {}

std::string day_order_cure(const ColumnKey& key) {
  return fmt::format("Use {} for day first, or {} for month first.", spelling(key, "date(dmy)"),
                     spelling(key, "date(mdy)"));
}

std::unique_ptr<Parser> make_date_parser(const TypeSpec& spec, const ResolvedType& resolved) {
  if (!has_format(spec)) return std::make_unique<DateParser>(resolved, spec.argument == "ymd");
  return make_parser([format = values::DateFormat(spec.argument)](Cell& cell, Bytes& out) {
    values::Stamp stamp;
    if (!format.parse(cell.text, stamp) || !stamp.is_valid(/*day_first=*/true)) return false;
    write_stamp(stamp, /*day_first=*/true, cell, out);
    return true;
  });
}

}  // namespace rowsort::keys
