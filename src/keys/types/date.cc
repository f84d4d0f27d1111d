// date: dates and timestamps, by instant. The whole column decides day first or month first, and
// whether they have years. It warns where a column has another reading that would order it
// differently.
#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/types/date_parser.h"
#include "values/date.h"

namespace rowsort::keys {
namespace {

// Besides the names of months and weekdays.
constexpr auto kDatePrefixes = std::to_array<PrefixPattern>(
    {{"0123456789["},
     {"QHTSK", "1234", " -/'"},
     {"Q", "1234", "12", "09"},
     {"F", "Y", "0123456789 "},
     {"W", kDigits, "0123456789 -/"},
     {"KCW", "Wke", "0123456789 e"},
     {"\xE4\xE5\xE6", "\xBB\xB9\x98\xA4\xB0", "\xA4\xB3\xAD\xA7\x8E\x91", "\xE5\xE6"}});

std::uint64_t count_with_years(const ColumnStats& stats) {
  return stats.count(DateStat::kEither) + stats.count(DateStat::kOnlyDayFirst) +
         stats.count(DateStat::kOnlyMonthFirst);
}

// Dates with no year cannot be placed among those that have one, so the fewer are misfits.
unsigned variant_of(const ColumnStats& stats) {
  const bool are_years = stats.has(DateStat::kSurelyYear);
  const std::uint64_t either = stats.count(DateStat::kDayOrYear);
  if (stats.count(DateStat::kNoYear) + (are_years ? 0 : either) >
      count_with_years(stats) + (are_years ? either : 0)) {
    return DateVariant::kNoYears;
  }
  return are_years ? DateVariant::kMonthsAndYears : DateVariant::kWithYears;
}

// A member of DateStat::kDays. Its lowest bit is set if day and month may swap.
constexpr std::uint32_t day_code(unsigned year, unsigned month, unsigned day, bool swappable) {
  return year << 10 | month << 6 | day << 1 | (swappable ? 1 : 0);
}

// Whether neither order of day and month fits more cells, and the rule for dotted dates does not
// cover them. Then only a profile shows whether it matters.
bool day_order_ties(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  return column.key.type.argument.empty() && stats.has(DateStat::kUndotted) &&
         DayFirstLead(stats).is_tied();
}

// Visits the days in day-first order, and checks that their month-first readings rise too.
bool order_depends_on_reading(const ColumnStats& profiled) {
  std::uint32_t previous = 0;
  std::uint32_t previous_swapped = 0;
  for (const std::uint32_t code : profiled.members(DateStat::kDays)) {
    const std::uint32_t swapped =
        (code & 1) == 0 ? code : day_code(code >> 10, code >> 1 & 31, code >> 6 & 15, false);
    if (code / 2 == previous / 2 || swapped <= previous_swapped) return true;
    previous = code;
    previous_swapped = swapped;
  }
  return false;
}

void refuse_undecidable_tie(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const std::string cure = day_order_cure(column.key);
  const Example* day_first = stats.first(DateStat::kOnlyDayFirst);
  const Example* month_first = stats.first(DateStat::kOnlyMonthFirst);
  if (day_first != nullptr && month_first != nullptr) {
    fail(kInput, "{} has as many dates that are day first ({}) as month first ({}). {}",
         column.subject(std::max(day_first->offset, month_first->offset)),
         in_quotes(day_first->cell), in_quotes(month_first->cell), cure);
  }
  const Example* swappable = stats.first(DateStat::kSwappable);
  if (swappable != nullptr && order_depends_on_reading(*column.profiled)) {
    fail(kInput,
         "{} has dates such as {} that may be day first or month first, and the order depends "
         "on which. {}",
         column.subject(swappable->offset), in_quotes(swappable->cell), cure);
  }
}

std::string mixed_marks_warning(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const bool day_first = column.resolved.day_first;
  const DayFirstLead lead(stats);
  const Example* doubtful = nullptr;
  if (lead.dotted == 0 && !day_first) doubtful = stats.first(DateStat::kDotted);
  if (lead.dotted != 0 && lead.others == 0) doubtful = stats.first(DateStat::kSwappable);
  if (doubtful == nullptr || !column.key.type.argument.empty()) return {};
  return fmt::format(
      "{} has dates with dots and without, and {} is read {} first only because the other kind is. "
      "If it is not, write all the dates one way; or use {} to confirm.",
      column.subject(doubtful->offset), in_quotes(doubtful->cell), day_first ? "day" : "month",
      spelling(column.key, day_first ? "date(dmy)" : "date(mdy)"));
}

std::string century_warning(const TypedColumn& column) {
  const Example* doubtful = column.encoded.first(DateStat::kDoubtfulCentury);
  if (doubtful == nullptr) return {};
  return fmt::format(
      "{} has two-digit years from 50 to 68 (first: {}); they are read as 2050 to 2068. If "
      "they mean 1950 to 1968, write the years in full; if not, --quiet hides this.",
      column.subject(doubtful->offset), in_quotes(doubtful->cell));
}

std::string zone_warning(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const Example* unknown = stats.first(DateStat::kUnknownZone);
  if (unknown == nullptr || (stats.count(DateStat::kUnknownZone) == stats.values &&
                             stats.first_unlike(DateStat::kUnknownZone) == nullptr)) {
    return {};
  }
  return fmt::format(
      "{} mixes time zones, and {} has no one offset; it is read as UTC. Say which it is, as in "
      "--zone +05:30 or --zone Asia/Kolkata.",
      column.subject(unknown->offset), in_quotes(unknown->label));
}

// Days spread over a month, and years in a table seldom do.
constexpr std::uint32_t kMaxYearsApart = 4;

// Jan 22, Feb 22, Jan 23: a few numbers in a row, each with several months.
std::string day_or_year_warning(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  if (column.resolved.variant != DateVariant::kNoYears || stats.has(DateStat::kNoYear)) {
    return {};
  }
  const std::vector<std::uint32_t> days = stats.members(DateStat::kDayOrYear);
  std::set<std::uint32_t> numbers;
  std::set<std::uint32_t> months;
  for (const std::uint32_t code : days) {
    numbers.insert(code / 16);
    months.insert(code % 16);
  }
  // In the set, they are in the order of years; the months rise too if it makes no difference.
  if (months.size() < 3 || *numbers.rbegin() - *numbers.begin() > kMaxYearsApart ||
      std::ranges::is_sorted(days, {}, [](std::uint32_t code) { return code % 16; })) {
    return {};
  }
  const Example& example = *stats.first(DateStat::kDayOrYear);
  const bool ends_with_number = is_digit(example.cell.back());
  const char mark = example.cell.find('-') == std::string::npos ? ' ' : '-';
  const auto type = [&](char field) {
    return fmt::format(fmt::runtime(ends_with_number ? "date(%b{0}%{1})" : "date(%{1}{0}%b)"), mark,
                       field);
  };
  return fmt::format("{}: in {}, the number in {} is read as a day. {}",
                     column.locate(example.offset), label(column.key), in_quotes(example.cell),
                     use_or_confirm(column.key, type('y'), "if it is a year", type('d')));
}

// 22/12/30, 23/01/05, 23/02/21: the first numbers are close together, and the last are not.
std::string year_first_warning(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  const std::uint64_t cells = stats.count(DateStat::kThreeShortParts);
  if (!column.key.type.argument.empty() || cells < stats.values || cells < 3) return {};
  const std::vector<std::uint32_t> first = stats.members(DateStat::kThreeShortParts);
  const std::vector<std::uint32_t> last = stats.members(DateStat::kLastParts);
  if (first.front() <= 12 || first.back() - first.front() > kMaxYearsApart || last.size() < 3 ||
      last.back() - last.front() <= 2 * kMaxYearsApart) {
    return {};
  }
  const Example& example = *stats.first(DateStat::kThreeShortParts);
  return fmt::format("{}: in {}, {} is read with its year last. {}", column.locate(example.offset),
                     label(column.key), in_quotes(example.cell),
                     use_or_confirm(column.key, "date(ymd)", "if the year is first", "date(dmy)"));
}

void prepare_date(TypeSpec& spec) {
  if (has_format(spec)) {
    static_cast<void>(values::DateFormat(spec.argument));  // throws if the format is wrong
  } else if (!choose_argument(spec, {"", "dmy", "mdy", "ymd"})) {
    fail(kUsage, "date takes dmy, mdy, ymd or a format such as %d.%m.%Y, not {}.",
         in_quotes(spec.argument));
  }
}

bool examine_date(Cell& cell, Bytes& /*scratch*/) {
  values::Stamp stamp;
  const DateFit fit = count_date(cell, stamp);
  if (fit.day_first && fit.month_first && stamp.has_year) {
    cell.stats.insert(DateStat::kDays, day_code(stamp.year, stamp.month, stamp.day, fit.swappable));
  }
  return (fit.day_first || fit.month_first) && cell.is_evidence;
}

std::uint64_t fitting_dates(const CellRules& /*rules*/, const ColumnStats& stats) {
  const unsigned variant = variant_of(stats);
  const std::uint64_t either =
      variant == DateVariant::kWithYears ? 0 : stats.count(DateStat::kDayOrYear);
  if (variant != DateVariant::kNoYears) return count_with_years(stats) + either;
  return stats.count(DateStat::kNoYear) + either - stats.count(DateStat::kSurelyYear);
}

void resolve_date(const TypeSpec& spec, const CellRules& /*rules*/, const ColumnStats& stats,
                  ResolvedType& resolved) {
  if (!has_format(spec) && spec.argument != "ymd") resolved.variant = variant_of(stats);
  if (!spec.argument.empty()) {
    resolved.day_first = resolved.dotted_day_first = spec.argument != "mdy";
    return;
  }
  const DayFirstLead lead(stats);
  resolved.day_first = (lead.others != 0 ? lead.others : lead.dotted) >= 0;
  resolved.dotted_day_first = (lead.dotted != 0 ? lead.dotted : lead.others) >= 0;
}

std::vector<std::string> diagnose_dates(const TypedColumn& column) {
  if (day_order_ties(column)) refuse_undecidable_tie(column);
  return {mixed_marks_warning(column), century_warning(column), zone_warning(column),
          day_or_year_warning(column), year_first_warning(column)};
}

std::string cure_dates(const TypedColumn& column, std::span<const std::string> misfits) {
  const ColumnStats& stats = column.encoded;
  const bool day_first = column.resolved.day_first;
  if (!stats.has(DateStat::only(day_first)) &&
      stats.count(DateStat::only(!day_first)) == stats.misfits) {
    return fmt::format("Use {} for {} first.",
                       spelling(column.key, day_first ? "date(mdy)" : "date(dmy)"),
                       day_first ? "month" : "day");
  }
  if (stats.values != 0 && stats.count(DateStat::kThreeShortParts) >= stats.values &&
      Trial(misfits, {"date", "ymd"}, column.rules).fits_all()) {
    return fmt::format("Use {} if the year is first.", spelling(column.key, "date(ymd)"));
  }
  return {};
}

std::string date_detail(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  if (column.resolved.variant == DateVariant::kNoYears) return "no year";
  if (stats.count(DateStat::kDotted) + stats.count(DateStat::kUndotted) == 0) return {};
  if (day_order_ties(column)) return "day first or month first";
  const auto order = [](bool day_first) { return day_first ? "day first" : "month first"; };
  const ResolvedType& resolved = column.resolved;
  if (resolved.day_first == resolved.dotted_day_first) return order(resolved.day_first);
  return fmt::format("{}, but {} if dotted", order(resolved.day_first),
                     order(resolved.dotted_day_first));
}

}  // namespace

constinit const Type kDateType = {.name = "date",
                                  .a_value = "a date",
                                  .values = "dates",
                                  .prefixes = kDatePrefixes,
                                  .starts_with_name = true,
                                  .fits_bare_numbers = true,
                                  .prepare = prepare_date,
                                  .parser = make_date_parser,
                                  .examine = examine_date,
                                  .fitting = fitting_dates,
                                  .resolve = resolve_date,
                                  .needs_profile = day_order_ties,
                                  .diagnose = diagnose_dates,
                                  .cure = cure_dates,
                                  .detail = date_detail};

}  // namespace rowsort::keys
