#include "keys/types/date_doubts.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/types/date_parser.h"

namespace rowsort::keys {
namespace {

// Visits the days in day-first order, and checks that their month-first readings rise too.
bool order_depends_on_reading(const TypeStats& profiled) {
  std::uint32_t previous = 0;
  std::uint32_t previous_swapped = 0;
  for (const std::uint32_t code : profiled.members(DateClue::kDays)) {
    const std::uint32_t swapped =
        (code & 1) == 0 ? code : day_code(code >> 10, code >> 1 & 31, code >> 6 & 15, false);
    if (code / 2 == previous / 2 || swapped <= previous_swapped) return true;
    previous = code;
    previous_swapped = swapped;
  }
  return false;
}

void refuse_undecidable_tie(const Column& column, const Locate& locate) {
  const TypeStats& stats = column.encoded;
  const std::string cure =
      fmt::format("Use {} for day first, or {} for month first.", spelling(column.key, "date(dmy)"),
                  spelling(column.key, "date(mdy)"));
  const Example* day_first = stats.first(DateClue::kOnlyDayFirst);
  const Example* month_first = stats.first(DateClue::kOnlyMonthFirst);
  if (day_first != nullptr && month_first != nullptr) {
    fail(kInput, "{}: {} has as many dates that are day first ({}) as month first ({}). {}",
         locate(std::max(day_first->offset, month_first->offset)), label(column.key),
         in_quotes(day_first->cell), in_quotes(month_first->cell), cure);
  }
  const Example* swappable = stats.first(DateClue::kSwappable);
  if (swappable != nullptr && order_depends_on_reading(*column.profiled)) {
    fail(kInput,
         "{}: {} has dates such as {} that may be day first or month first, and the order depends "
         "on which. {}",
         locate(swappable->offset), label(column.key), in_quotes(swappable->cell), cure);
  }
}

std::string century_doubt(const Column& column, const Locate& locate) {
  const Example* doubtful = column.encoded.first(DateClue::kDoubtfulCentury);
  if (doubtful == nullptr) return {};
  return fmt::format(
      "{}: {} has two-digit years from 50 to 68 (first: {}); they are read as 2050 to 2068. If "
      "they mean 1950 to 1968, write the years in full; if not, --quiet hides this.",
      locate(doubtful->offset), label(column.key), in_quotes(doubtful->cell));
}

std::string zone_doubt(const Column& column, const Locate& locate) {
  const TypeStats& stats = column.encoded;
  const Example* unknown = stats.first(DateClue::kUnknownZone);
  if (unknown == nullptr || (stats.count(DateClue::kUnknownZone) == stats.all().values &&
                             stats.first_unlike(DateClue::kUnknownZone) == nullptr)) {
    return {};
  }
  return fmt::format(
      "{}: {} mixes time zones, and {} has no one offset; it is read as UTC. Write it as an offset "
      "such as +05:30, or a name such as Asia/Kolkata.",
      locate(unknown->offset), label(column.key), in_quotes(unknown->label));
}

// Days spread over a month, and years in a table seldom do.
constexpr std::uint32_t kMaxYearsApart = 4;

// Jan 22, Feb 22, Jan 23: a few numbers in a row, each with several months.
std::string day_or_year_doubt(const Column& column, const Locate& locate) {
  const TypeStats& stats = column.encoded;
  if (column.resolved.variant != DateVariant::kNoYears || stats.count(DateClue::kNoYear) != 0) {
    return {};
  }
  const std::vector<std::uint32_t> days = stats.members(DateClue::kDayOrYear);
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
  const Example& example = *stats.first(DateClue::kDayOrYear);
  const bool ends_with_number = is_digit(example.cell.back());
  const char mark = example.cell.find('-') == std::string::npos ? ' ' : '-';
  const auto advice = [&](char field) {
    return spelling(column.key, fmt::format(fmt::runtime(ends_with_number ? "date(%b{0}%{1})"
                                                                          : "date(%{1}{0}%b)"),
                                            mark, field));
  };
  return fmt::format(
      "{}: in {}, the number in {} is read as a day. Use {} if it is a year, or {} to "
      "confirm.",
      locate(example.offset), label(column.key), in_quotes(example.cell), advice('y'), advice('d'));
}

// 22/12/30, 23/01/05, 23/02/21: the first numbers are close together, and the last are not.
std::string year_first_doubt(const Column& column, const Locate& locate) {
  const TypeStats& stats = column.encoded;
  const std::uint64_t cells = stats.count(DateClue::kThreeShortParts);
  if (!column.key.type.argument.empty() || cells < stats.all().values || cells < 3) return {};
  const std::vector<std::uint32_t> first = stats.members(DateClue::kThreeShortParts);
  const std::vector<std::uint32_t> last = stats.members(DateClue::kLastParts);
  if (first.front() <= 12 || first.back() - first.front() > kMaxYearsApart || last.size() < 3 ||
      last.back() - last.front() <= 2 * kMaxYearsApart) {
    return {};
  }
  const Example& example = *stats.first(DateClue::kThreeShortParts);
  return fmt::format(
      "{0}: in {1}, {2} is read with its year last. Use {3} if the year is first, or "
      "{4} to confirm.",
      locate(example.offset), label(column.key), in_quotes(example.cell),
      spelling(column.key, "date(ymd)"), spelling(column.key, "date(dmy)"));
}

}  // namespace

bool day_order_ties(const TypeSpec& spec, const TypeStats& stats) {
  return spec.argument.empty() && stats.count(DateClue::kUndotted) != 0 &&
         stats.count(DateClue::kOnlyDayFirst) == stats.count(DateClue::kOnlyMonthFirst);
}

std::vector<std::string> date_doubts(const Column& column, const Locate& locate) {
  if (day_order_ties(column.key.type, column.encoded)) refuse_undecidable_tie(column, locate);
  std::vector<std::string> warnings = {century_doubt(column, locate), zone_doubt(column, locate),
                                       day_or_year_doubt(column, locate),
                                       year_first_doubt(column, locate)};
  std::erase(warnings, "");
  return warnings;
}

std::string date_cure(const Column& column, std::span<const std::string> misfits) {
  const TypeStats& stats = column.encoded;
  const bool day_first = column.resolved.day_first;
  const char* const other = day_first ? "mdy" : "dmy";
  if (stats.count(day_first ? DateClue::kOnlyDayFirst : DateClue::kOnlyMonthFirst) == 0 &&
      stats.count(day_first ? DateClue::kOnlyMonthFirst : DateClue::kOnlyDayFirst) ==
          stats.all().misfits) {
    return fmt::format("Use {} for {} first.", spelling(column.key, fmt::format("date({})", other)),
                       day_first ? "month" : "day");
  }
  if (stats.all().values != 0 && stats.count(DateClue::kThreeShortParts) >= stats.all().values &&
      Trial(misfits, {"date", "ymd"}, column.rules).fits_all()) {
    return fmt::format("Use {} if the year is first.", spelling(column.key, "date(ymd)"));
  }
  return {};
}

}  // namespace rowsort::keys
