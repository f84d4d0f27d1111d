#include "keys/types/date_parser.h"

#include "keys/batch.h"
#include "keys/types/date_format.h"
#include "keys/types/date_syntax.h"
#include "keys/types/quick_dates.h"

namespace rowsort::keys {
namespace {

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
    QuickDates quick(day_first_);
    const std::size_t accepted =
        batch.encode_quickly([&](std::string_view cell, char* to) { return quick.put(cell, to); });
    quick.count(accepted, batch.tally());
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
