#include "keys/time_window.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/text.h"
#include "keys/encode/batch.h"
#include "keys/types/date_parser.h"
#include "values/sortable.h"

namespace rowsort::keys {

void TimeWindow::mark(const KeyBytes& dates, bool descending, Buffer<std::uint8_t>& kept) const {
  std::array<char, 16> ascending{};
  for (std::size_t row = 0; row + 1 < dates.bounds.size(); ++row) {
    std::string_view date(&dates.bytes[dates.bounds[row]],
                          dates.bounds[row + 1] - dates.bounds[row]);
    if (descending) {
      date = {ascending.data(), date.copy(ascending.data(), ascending.size())};
      values::invert(ascending.begin(), ascending.end());
    }
    kept.push_back(is_value(dates, row) && date >= since && (until.empty() || date < until) ? 1
                                                                                            : 0);
  }
}

std::vector<std::string> TimeWindow::diagnose(std::string_view table, const ColumnKey& key,
                                              const ResolvedType& type,
                                              const ColumnStats& stats) const {
  const bool has_format_year = key.type.argument.find_first_of("YyFDs") != std::string::npos;
  const bool key_has_years =
      has_format(key.type) ? has_format_year : type.variant != DateVariant::kNoYears;
  if (stats.values > 0 && has_years != key_has_years) {
    fail(kUsage, "{}: the dates in {} have {}, so write --since and --until as in {}.", table,
         label(key), key_has_years ? "years" : "no years",
         key_has_years ? "2024-03-05" : "'Mar 5'");
  }
  const Example* const swappable = stats.first(DateStat::kSwappable);
  if (swappable != nullptr && key.type.argument.empty() && DayFirstLead(stats).is_tied()) {
    fail(kInput,
         "{}: {} has dates such as {} that may be day first or month first, and the window depends "
         "on which. {}",
         table, label(key), in_quotes(swappable->cell), day_order_cure(key));
  }
  std::vector<std::string> warnings;
  if (const std::uint64_t undated = stats.misfits + stats.missing; undated > 0) {
    warnings.push_back(fmt::format("{}: {} is no date in {}, which the window leaves out.", table,
                                   label(key), counted(undated, "row")));
  }
  if (assumes_utc && stats.has(DateStat::kOutsideUtc)) {
    warnings.push_back(fmt::format(
        "{}: the window has no zone and is taken for UTC, but {} has times in another zone. End "
        "--since and --until with an offset such as +01:00, or with Z to confirm.",
        table, label(key)));
  }
  return warnings;
}

}  // namespace rowsort::keys
