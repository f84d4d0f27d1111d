#include "keys/types/calendar_names.h"

#include <array>
#include <span>

#include "base/text.h"

namespace rowsort::keys {
namespace {

constexpr auto kMonths =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});

constexpr auto kWeekdays = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

unsigned number_among(std::span<const std::string_view> names, std::string_view word) {
  if (word.size() < 3) return 0;
  const std::array start = {to_lower(word[0]), to_lower(word[1]), to_lower(word[2])};
  for (unsigned i = 0; i < names.size(); ++i) {
    if (!names[i].starts_with(std::string_view(start.data(), start.size()))) continue;
    return word.size() == 3 || equal_without_case(word, names[i]) ? i + 1 : 0;
  }
  return 0;
}

}  // namespace

unsigned month_named(std::string_view word) { return number_among(kMonths, word); }

unsigned weekday_named(std::string_view word) { return number_among(kWeekdays, word); }

}  // namespace rowsort::keys
