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

class NameParser : public Parser {
 public:
  NameParser(const NameKind& kind, unsigned language) : kind_(kind), language_(language) {}

  bool write(Cell& cell, Bytes& out) override {
    const unsigned number = count_name(kind_, cell).number_in(language_);
    values::append_count(out, number);
    return number != 0;
  }

 private:
  NameKind kind_;
  unsigned language_;
};

// ResolvedType::variant is an index into name_languages().
class NameType : public Type {
 public:
  NameType(const Facts& facts, const NameKind& kind) : Type(facts), kind_(kind) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& /*spec*/,
                                               const ResolvedType& resolved) const override {
    return std::make_unique<NameParser>(kind_, resolved.variant);
  }

  bool examine(Cell& cell, Bytes& /*scratch*/) const override {
    return count_name(kind_, cell).number != 0;
  }

  // One foreign name alone is more likely an English word, as "out" and "min" are.
  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& /*rules*/,
                                      const ColumnStats& stats) const override {
    const std::uint64_t english = stats.count(kind_.english);
    const bool has_two = stats.first_unlike(kind_.foreign) != nullptr;
    const std::uint64_t foreign = commonest_language(stats, kind_.foreign).cells;
    // Other languages share the names of months with English, but none of weekdays.
    if (kind_.english == NameStat::kEnglishWeekday) return std::max(english, has_two ? foreign : 0);
    return english != 0 || has_two ? english + foreign : 0;
  }

  void resolve(const TypeSpec& /*spec*/, const CellRules& /*rules*/, const ColumnStats& stats,
               ResolvedType& resolved) const override {
    resolved.variant = commonest_language(stats, kind_.foreign).index;
  }

  [[nodiscard]] std::string detail(const TypedColumn& column) const override {
    if (column.encoded.sampled(kind_.foreign).empty()) return {};
    return fmt::format("language {}", values::name_languages()[column.resolved.variant]);
  }

 private:
  NameKind kind_;
};

constexpr auto kNumberedMonthPrefixes =
    std::to_array<PrefixPattern>({{"123456789", "012", "\xE6"}});

}  // namespace

const Type& month_type() {
  static const NameType kType(
      {.name = "month",
       .a_value = "a month",
       .values = "months",
       .prefixes = kNumberedMonthPrefixes,
       .starts_with_name = true},
      {values::month_named, NameStat::kEnglishMonth, NameStat::kForeignMonth});
  return kType;
}

const Type& weekday_type() {
  static const NameType kType(
      {.name = "weekday", .a_value = "a weekday", .values = "weekdays", .starts_with_name = true},
      {values::weekday_named, NameStat::kEnglishWeekday, NameStat::kForeignWeekday});
  return kType;
}

}  // namespace rowsort::keys
