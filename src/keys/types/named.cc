// month and weekday: names, January and Monday first. Beside English, a column has one language.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "keys/types.h"
#include "values/calendar_names.h"
#include "values/sortable.h"

namespace rowsort::keys {
namespace {

// Months, or weekdays.
struct NameKind {
  values::CalendarName (*lookup)(std::string_view word);
  Stat english;
  Stat foreign;
};

constexpr NameKind kMonths = {values::month_named, NameStat::kEnglishMonth,
                              NameStat::kForeignMonth};
constexpr NameKind kWeekdays = {values::weekday_named, NameStat::kEnglishWeekday,
                                NameStat::kForeignWeekday};

// Parses a cell, and adds it to the counts.
values::CalendarName count_name(const NameKind& kind, Cell& cell) {
  Cursor at(cell.text);
  const std::size_t digits = at.take_digits().size();  // as in 3月
  const std::string_view word = cell.text.substr(0, digits + values::take_name(at).size());
  at.take('.');
  const bool may_be_name =
      at.done() && (digits == 0 || word.ends_with("月") || word.ends_with("월"));
  const values::CalendarName name = may_be_name ? kind.lookup(word) : values::CalendarName();
  if (name.number == 0) return name;
  if (name.languages == 0) {
    cell.stats.add(kind.english);
  } else {
    cell.sample(kind.foreign, name.languages | name.other_languages);
    const auto number = static_cast<char>(name.number);
    cell.note(kind.foreign, {&number, 1});
  }
  return name;
}

struct Language {
  unsigned index = 0;
  std::uint64_t cells = 0;
};

Language commonest_language(const ColumnStats& stats, Stat foreign) {
  Language best;
  const auto names = stats.sampled(foreign);
  for (unsigned index = 0; index < values::name_languages().size() && !names.empty(); ++index) {
    std::uint64_t cells = 0;
    for (const Sampled& name : names) cells += (name.rank >> index & 1) * name.cells;
    if (cells > best.cells) best = {index, cells};
  }
  return best;
}

// One foreign name alone is more likely an English word, as "out" and "min" are.
std::uint64_t fitting_names(const NameKind& kind, const ColumnStats& stats) {
  const std::uint64_t english = stats.count(kind.english);
  const bool has_two = stats.first_unlike(kind.foreign) != nullptr;
  const std::uint64_t foreign = commonest_language(stats, kind.foreign).cells;
  // Other languages share the names of months with English, but none of weekdays.
  if (kind.english == NameStat::kEnglishWeekday) return std::max(english, has_two ? foreign : 0);
  return english != 0 || has_two ? english + foreign : 0;
}

// Adds the functions to a type. ResolvedType::variant is an index into name_languages().
template <const NameKind& Kind>
constexpr Type reading_names(Type type) noexcept {
  type.starts_with_name = true;
  type.parser = [](const TypeSpec&, const ResolvedType& resolved) {
    return make_parser([language = resolved.variant](Cell& cell, Bytes& out) {
      const unsigned number = count_name(Kind, cell).number_in(language);
      values::append_count(out, number);
      return number != 0;
    });
  };
  type.examine = [](Cell& cell, Bytes&) { return count_name(Kind, cell).number != 0; };
  type.fitting = [](const CellRules&, const ColumnStats& stats) {
    return fitting_names(Kind, stats);
  };
  type.resolve = [](const TypeSpec&, const CellRules&, const ColumnStats& stats,
                    ResolvedType& resolved) {
    resolved.variant = commonest_language(stats, Kind.foreign).index;
  };
  type.detail = [](const TypedColumn& column) -> std::string {
    if (column.encoded.sampled(Kind.foreign).empty()) return {};
    return fmt::format("language {}", values::name_languages()[column.resolved.variant]);
  };
  return type;
}

constexpr auto kNumberedMonthPrefixes =
    std::to_array<PrefixPattern>({{"123456789", "012", "\xE6"}});

}  // namespace

constinit const Type kMonthType = reading_names<kMonths>({.name = "month",
                                                          .a_value = "a month",
                                                          .values = "months",
                                                          .prefixes = kNumberedMonthPrefixes});
constinit const Type kWeekdayType =
    reading_names<kWeekdays>({.name = "weekday", .a_value = "a weekday", .values = "weekdays"});

}  // namespace rowsort::keys
