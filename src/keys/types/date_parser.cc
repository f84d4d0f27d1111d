#include "keys/types/date_parser.h"

#include <array>

#include "keys/batch.h"
#include "keys/types/date_format.h"
#include "keys/types/date_syntax.h"

namespace rowsort::keys {
namespace {

using swar::byte_at;

// Reads nothing, Z or +02:00 into `seconds`. It declines an offset that changes the day.
bool apply_iso_zone(std::string_view zone, unsigned& seconds) {
  constexpr swar::Layout kOffset("00:00");
  if (zone.empty() || zone == "Z") return true;
  std::uint64_t pairs = 0;
  if (zone.size() != 6 || (zone[0] != '+' && zone[0] != '-') ||
      !kOffset.read(zone.data() + 1, pairs) || byte_at(pairs, 0) > 23 || byte_at(pairs, 3) > 59) {
    return false;
  }
  const unsigned offset = byte_at(pairs, 0) * 3600 + byte_at(pairs, 3) * 60;
  seconds = zone[0] == '+' ? seconds - offset : seconds + offset;
  return seconds < kSecondsPerDay;
}

// The fast path: 2024-03-05, and 2024-03-05T08:30:00 with any fraction and offset. It leaves the
// rare cases, such as 29 February, to the full parser.
inline char* put_iso_date(std::string_view cell, char* to) {
  constexpr swar::Layout kYearAndMonth("0000-00-");
  constexpr swar::Layout kDay("00");
  constexpr swar::Layout kTime("00:00:00");
  static constexpr std::array<std::uint8_t, 13> kDaysIn = {0,  31, 28, 31, 30, 31, 30,
                                                           31, 31, 30, 31, 30, 31};
  const char* const text = cell.data();
  std::uint64_t date = 0;
  std::uint64_t pairs = 0;
  if (!kYearAndMonth.read(text, date) || !kDay.read(text + 8, pairs)) return nullptr;
  const auto year = static_cast<int>(byte_at(date, 0) * 100 + byte_at(date, 2));
  const unsigned month = byte_at(date, 5);
  const unsigned day = byte_at(pairs, 0);
  if (month > 12 || day - 1 >= kDaysIn[month]) return nullptr;
  if (cell.size() == 10) return put_instant(to, year, month, day, 0, 0);

  if (cell.size() < 19 || (text[10] != 'T' && text[10] != ' ') || !kTime.read(text + 11, pairs) ||
      byte_at(pairs, 0) > 23 || byte_at(pairs, 3) > 59 || byte_at(pairs, 6) > 59) {
    return nullptr;
  }
  unsigned seconds = byte_at(pairs, 0) * 3600 + byte_at(pairs, 3) * 60 + byte_at(pairs, 6);
  Cursor rest(cell);
  rest.skip(19);
  const std::uint32_t nanos = is_digit(rest.peek(1)) && rest.take('.') ? take_nanos(rest) : 0;
  if (!apply_iso_zone(rest.rest(), seconds)) return nullptr;
  return put_instant(to, year, month, day, seconds, nanos);
}

void write_stamp(const Stamp& stamp, bool day_first, Cell& cell, io::Bytes& out) {
  if (stamp.doubtful_century) cell.note(Clue::kDoubtfulCentury);
  stamp.append_to(out, day_first);
}

class DateParser : public Parser {
 public:
  explicit DateParser(bool day_first) : day_first_(day_first) {}

  bool write(Cell& cell, io::Bytes& out) override {
    Stamp stamp;
    const DateFit fit = count_date(cell, stamp);
    if (!(day_first_ ? fit.day_first : fit.month_first)) return false;
    write_stamp(stamp, day_first_, cell, out);
    return true;
  }

  void encode(Batch& batch) override {
    const std::size_t accepted =
        batch.encode_quickly([](std::size_t /*index*/, std::string_view cell, char* to) {
          return put_iso_date(cell, to);
        });
    batch.tally().dates.either += accepted;
  }

 private:
  bool day_first_;
};

class DateFormatParser : public Parser {
 public:
  explicit DateFormatParser(std::string_view format) : format_(format) {}

  bool write(Cell& cell, io::Bytes& out) override {
    Stamp stamp;
    if (!format_.parse(cell.text, stamp) || !stamp.is_valid(/*day_first=*/true)) return false;
    write_stamp(stamp, /*day_first=*/true, cell, out);
    return true;
  }

 private:
  DateFormat format_;
};

}  // namespace

DateFit count_date(Cell& cell, Stamp& stamp) {
  if (!parse_date(cell.text, stamp)) return {};
  DateCounts& counts = cell.tally.dates;
  const bool day_first = stamp.is_valid(/*day_first=*/true);
  if (stamp.order == Stamp::Order::kFixed || stamp.day == stamp.month) {
    counts.either += day_first ? 1 : 0;
    return {day_first, day_first, false};
  }
  const bool month_first = stamp.is_valid(/*day_first=*/false);
  if (!day_first && !month_first) return {};
  const bool dotted = stamp.order == Stamp::Order::kDotted;
  ++(dotted ? counts.dotted : counts.undotted);
  if (day_first && month_first) {
    ++counts.either;
    if (!dotted) cell.note(Clue::kSwappable);
  } else {
    ++(day_first ? counts.only_day_first : counts.only_month_first);
    cell.note(day_first ? Clue::kOnlyDayFirst : Clue::kOnlyMonthFirst);
  }
  return {day_first, month_first, day_first && month_first};
}

std::unique_ptr<Parser> make_date_parser(bool day_first) {
  return std::make_unique<DateParser>(day_first);
}

std::unique_ptr<Parser> make_date_format_parser(std::string_view format) {
  return std::make_unique<DateFormatParser>(format);
}

}  // namespace rowsort::keys
