// date: dates and timestamps, by instant. Here the column settles day first or month first.
#include "base/fail.h"
#include "base/text.h"
#include "keys/types/date_parser.h"
#include "keys/types/date_syntax.h"

namespace rowsort::keys {
namespace {

bool has_format(const TypeSpec& spec) { return spec.argument.find('%') != std::string::npos; }

// Whether neither reading fits more cells, and the rule for dotted dates does not cover them.
bool is_tie(const TypeSpec& spec, const DateCounts& counts) {
  return spec.argument.empty() && counts.only_day_first == counts.only_month_first &&
         counts.undotted != 0;
}

void refuse_undecidable_tie(const Column& column, const Locate& locate) {
  const Tally& tally = column.encoded;
  const std::string cure = fmt::format(
      "Use {0}:date(dmy) for day first, or {0}:date(mdy) for month first.", spelling(column.key));
  const Example* day_first = tally.first(Clue::kOnlyDayFirst);
  const Example* month_first = tally.first(Clue::kOnlyMonthFirst);
  if (day_first != nullptr && month_first != nullptr) {
    fail(kInput, "{}: {} has as many dates that are day first ({}) as month first ({}). {}",
         locate(std::max(day_first->place, month_first->place)), label(column.key),
         in_quotes(day_first->cell), in_quotes(month_first->cell), cure);
  }
  const Example* swappable = tally.first(Clue::kSwappable);
  if (swappable != nullptr && column.surveyed->days.order_depends_on_reading()) {
    fail(kInput,
         "{}: {} has dates such as {} that may be day first or month first, and the order depends "
         "on which. {}",
         locate(swappable->place), label(column.key), in_quotes(swappable->cell), cure);
  }
}

class DateType : public Type {
 public:
  DateType()
      : Type({.name = "date",
              .a_value = "a date",
              .values = "dates",
              .openings = date_openings(),
              .fits_bare_numbers = true}) {}

  void prepare(TypeSpec& spec) const override {
    if (has_format(spec)) {
      make_date_format_parser(spec.argument);  // throws if the format is wrong
      return;
    }
    for (const std::string_view order : {"", "dmy", "mdy"}) {
      if (!equal_without_case(spec.argument, order)) continue;
      spec.argument = order;
      return;
    }
    fail(kUsage, "date takes dmy, mdy or a format such as %d.%m.%Y, not {}.",
         in_quotes(spec.argument));
  }

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const Reading& reading) const override {
    return has_format(spec) ? make_date_format_parser(spec.argument)
                            : make_date_parser(reading.day_first);
  }

  bool examine(Cell& cell, io::Bytes& /*scratch*/) const override {
    Stamp stamp;
    const DateFit fit = count_date(cell, stamp);
    if (fit.day_first && fit.month_first) {
      cell.tally.days.insert(static_cast<int>(stamp.year), stamp.month, stamp.day, fit.swappable);
    }
    return fit.day_first || fit.month_first;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& /*rules*/,
                                      const Tally& tally) const override {
    return tally.dates.either + tally.dates.only_day_first + tally.dates.only_month_first;
  }

  void settle(const TypeSpec& spec, const CellRules& /*rules*/, const Tally& tally,
              Reading& reading) const override {
    reading.day_first = spec.argument.empty()
                            ? tally.dates.only_day_first >= tally.dates.only_month_first
                            : spec.argument != "mdy";
  }

  [[nodiscard]] bool needs_survey(const TypeSpec& spec, const Tally& encoded) const override {
    return is_tie(spec, encoded.dates);
  }

  [[nodiscard]] std::vector<std::string> judge(const Column& column,
                                               const Locate& locate) const override {
    if (is_tie(column.key.type, column.encoded.dates)) refuse_undecidable_tie(column, locate);
    const Example* doubtful = column.encoded.first(Clue::kDoubtfulCentury);
    if (doubtful == nullptr) return {};
    return {fmt::format(
        "{}: {} has two-digit years from 50 to 68 (first: {}); they are read as 2050 to 2068. If "
        "they mean 1950 to 1968, write the years in full; if not, --quiet hides this.",
        locate(doubtful->place), label(column.key), in_quotes(doubtful->cell))};
  }

  [[nodiscard]] std::string detail(const Column& column) const override {
    const DateCounts& counts = column.encoded.dates;
    if (counts.dotted + counts.undotted == 0) return {};
    if (is_tie(column.key.type, counts)) return "day first or month first";
    return column.reading.day_first ? "day first" : "month first";
  }
};

}  // namespace

const Type& date_type() {
  static const DateType kType;
  return kType;
}

}  // namespace rowsort::keys
