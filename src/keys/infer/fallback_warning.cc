#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/infer/value_like.h"
#include "keys/infer/warnings.h"
#include "values/calendar_names.h"
#include "values/clock.h"
#include "values/units.h"

namespace rowsort::keys {
namespace {

using Texts = std::vector<std::string>;

template <class Predicate>
bool mostly(const Texts& cells, Predicate holds) {
  return std::ranges::count_if(cells, holds) * 2 > std::ssize(cells);
}

// It has a name from the calendar, AM or PM, or three numbers such as a date has.
bool looks_like_a_date(std::string_view cell) {
  Cursor at(cell);
  for (int words = 0; !at.done() && words < 3;) {
    const Cursor start = at;
    if (!at.take_digits().empty()) {
      Cursor after = at;
      if (values::take_meridiem(after) != values::Meridiem::kNone) return true;
      const char mark = at.peek();
      unsigned part = 0;
      after = at;
      if (at.since(start).size() <= 2 &&
          (mark == '/' || mark == '-' || mark == '.' || mark == ' ') && after.take(mark) &&
          after.take_number(1, 2, part) && after.take(mark) &&
          after.take_digits().size() >= (mark == '/' ? 2 : 4)) {
        return true;
      }
    } else if (const std::string_view word = values::take_name(at); !word.empty()) {
      if ((word.size() > 2 || start.left() == cell.size()) && is_calendar_word(word)) return true;
      ++words;
    } else {
      at.skip(1);
    }
  }
  return false;
}

// The first number in a cell with its sign, and what follows it.
struct LeadingAmount {
  std::string number;
  std::string_view unit;
};

LeadingAmount first_amount(std::string_view cell) {
  Cursor at(cell);
  const std::string_view before = at.take_while([](char c) { return !is_digit(c); });
  const Cursor start = at;
  values::Digits digits;
  values::take_digits(at, digits);
  const bool negative = Cursor(before).take_any({"-", "−", "▼", "▽", "↓"});
  LeadingAmount amount{fmt::format("{}{}", negative ? "-" : "", at.since(start)), {}};
  at.take_spaces();
  const bool has_scale = values::take_scale_word(at, /*is_money=*/false) != 0;
  amount.unit = has_scale ? at.since(start).substr(amount.number.size() - (negative ? 1 : 0))
                          : values::take_unit(at);
  if (amount.unit.empty() && before.size() == 4) amount.unit = before.substr(0, 3);  // EUR 5
  return amount;
}

// Whether most have a unit or a scale, and not the same one. A bare number counts as another.
bool have_unlike_units(const Texts& cells) {
  std::set<std::string> kinds;
  std::size_t known = 0;
  for (const std::string& cell : cells) {
    const std::string_view unit = trim(first_amount(cell).unit);
    Cursor scale(unit);
    if (!unit.empty() && !values::is_known_unit(unit) && values::take_scale_word(scale, false) == 0)
      continue;
    ++known;
    kinds.emplace(unit.substr(0, unit.find(' ')));
  }
  const bool only_bare_differ = kinds.size() == 2 && kinds.contains("");
  return known * 2 > cells.size() && kinds.size() > 1 && (!only_bare_differ || kinds.contains("m"));
}

std::string_view label_of(std::string_view cell) {
  return cell.substr(0, cell.find_first_of(kDigits));
}

// Whether the last letters scale the numbers or give their signs: 6M and 1Y, 470R and 4k7, or 33°S
// and 1°N.
bool have_weighty_letters(const Texts& cells) {
  std::set<char> letters;
  for (const std::string& cell : cells) {
    const auto last = std::find_if(cell.rbegin(), cell.rend(), is_letter);
    if (last == cell.rend()) continue;
    if (std::ranges::count_if(cell, is_letter) > 1) return false;
    letters.insert(*last);
  }
  return letters.size() > 1 &&
         std::ranges::any_of(std::array{"DMWY", "KMRk", "NS", "EW"}, [&](std::string_view family) {
           return std::ranges::includes(family, letters);
         });
}

// The first number goes on past a second point, as in ^1.9.0 and 1.9.x, and so is no decimal.
bool has_dotted_parts(std::string_view cell) {
  Cursor at(cell.substr(label_of(cell).size()));
  at.take_digits();
  if (!at.take('.')) return false;
  const std::size_t second = at.take_digits().size();
  return second != 0 && second != 3 && at.peek() == '.';  // 1.250.000 has thousands
}

// 3/8, but not 03/08.
bool is_proper_fraction(std::string_view cell) {
  const std::size_t slash = cell.find('/');
  if (slash == std::string_view::npos) return true;
  const std::string_view above = cell.substr(0, slash).substr(cell.find_last_of(" -", slash) + 1);
  const std::string_view below = Cursor(cell.substr(slash + 1)).take_digits();
  return !above.starts_with('0') && !below.starts_with('0') &&
         std::pair(above.size(), above) < std::pair(below.size(), below);
}

class FallbackCheck {
 public:
  FallbackCheck(const TypedColumn& column, const SampledCells& some)
      : column_(column),
        rules_(column.rules),
        present_(type_spelling(column.resolved.type,
                               spec_of(column.key, rules_, column.resolved).argument)),
        cells_(some.cells),
        offsets_(some.offsets),
        text_(cells_, {}, rules_, column.resolved) {}

  [[nodiscard]] std::string warning() const {
    const bool dates = mostly(cells_, looks_like_a_date);
    if (!dates && have_unlike_units(cells_)) {
      return say("amounts in unlike units", unlike_pair(), rewrite("in one unit"));
    }
    if (const std::optional<TypeSpec> type = type_that_fits(dates)) {
      return say(type->name == "date" ? "dates" : "amounts",
                 text_.reversed_by(Trial(cells_, *type, rules_)),
                 use_or_confirm(column_.key, type_spelling(type->name, type->argument),
                                "to sort them by value", present_));
    }
    if (dates) return say("dates", unlike_pair(), rewrite("as 2024-03-05 14:30"));
    return say("amounts", misplaced_numbers(), rewrite("as plain numbers"));
  }

 private:
  // Nothing, unless there is a pair of cells that text order puts wrong.
  [[nodiscard]] std::string say(std::string_view looks_like, std::optional<Trial::Pair> pair,
                                std::string_view cure) const {
    if (!pair) return {};
    auto [first, second] = *pair;
    if (column_.key.descending) std::swap(first, second);
    return fmt::format("{} looks like {} but is sorted as text, so {} comes before {}. {}",
                       column_.subject(std::max(offsets_[first], offsets_[second])), looks_like,
                       in_quotes(cells_[first]), in_quotes(cells_[second]), cure);
  }

  [[nodiscard]] std::optional<TypeSpec> type_that_fits(bool dates) const {
    for (const char* name : {"number", "date", "duration", "size"}) {
      TypeSpec type{.name = name};
      const bool applies =
          type.name != "number" ||
          (std::ranges::all_of(cells_, is_proper_fraction) && !end_like_years(cells_));
      if (applies && Trial(cells_, type, rules_).fits_all()) return type;
    }
    // Two numbers alone, as in 3-1, are a date only if some are padded.
    const bool padded = std::ranges::any_of(cells_, [](const std::string& cell) {
      return cell.starts_with('0') || cell.find("/0") != cell.npos ||
             cell.find(".0") != cell.npos || cell.find("-0") != cell.npos;
    });
    const bool slashed =
        mostly(cells_, [](const std::string& cell) { return cell.find('/') != cell.npos; });
    return dates || padded || slashed ? guess_date_type(cells_, rules_) : std::nullopt;
  }

  // Whole numbers are in order as `alpha`, but not signs, fractions, thousands or scales.
  [[nodiscard]] std::optional<Trial::Pair> misplaced_numbers() const {
    const bool one_label = std::ranges::all_of(cells_, [&](const std::string& cell) {
      return label_of(cell) == label_of(cells_.front());
    });
    const bool is_money = one_label && std::ranges::any_of(cells_, [](const std::string& cell) {
                            return cell.find_first_of(",$%", 1) != std::string::npos;
                          });
    const auto is_worded = [](const std::string& cell) { return is_letter(cell.front()); };
    if (!is_money && mostly(cells_, is_worded)) return std::nullopt;
    if (mostly(cells_, has_dotted_parts)) return std::nullopt;
    if (have_weighty_letters(cells_)) return unlike_pair();
    Texts numbers;
    for (const std::string& cell : cells_) numbers.push_back(first_amount(cell).number);
    const Trial amounts(numbers, {.name = "number"}, rules_);
    const bool is_wrong =
        amounts.fits_all() && Trial(cells_, {.name = "alpha"}, rules_).reversed_by(amounts);
    return is_wrong ? text_.reversed_by(amounts) : std::nullopt;
  }

  // Two cells in text order, with different words if any have.
  [[nodiscard]] Trial::Pair unlike_pair() const {
    const auto words_of = [](std::string cell) {
      std::erase_if(cell, [](char c) { return is_ascii(c) && !is_letter(c); });
      return cell;
    };
    const auto other = std::ranges::find_if(cells_, [&](const std::string& cell) {
      return words_of(cell) != words_of(cells_.front());
    });
    const std::size_t second = other == cells_.end() ? 1 : other - cells_.begin();
    return text_.rises({0, second}) ? Trial::Pair(0, second) : Trial::Pair(second, 0);
  }

  [[nodiscard]] std::string rewrite(std::string_view how) const {
    return fmt::format("No type reads them all: write them {}, or use {} to confirm.", how,
                       spelling(column_.key, present_));
  }

  const TypedColumn& column_;
  const CellRules& rules_;
  std::string present_;  // the type that names the order that it has
  const Texts& cells_;
  const std::vector<std::uint64_t>& offsets_;
  Trial text_;
};

void add_those_with_its_label(const ColumnStats& profiled, SampledCells& some) {
  const std::string label(label_of(some.cells.front()));
  for (const Sampled& other : profiled.sampled(CommonStat::kAnyCell)) {
    if (!other.cell.starts_with(label) || !is_digits(other.cell.substr(label.size())) ||
        std::ranges::count(some.cells, other.cell) != 0) {
      continue;
    }
    some.cells.push_back(other.cell);
    some.offsets.push_back(other.offset);
  }
}

}  // namespace

std::string fallback_warning(const TypedColumn& column) {
  const ColumnStats& examined = column.profiled != nullptr ? *column.profiled : column.encoded;
  if (examined.count(CommonStat::kValueLike) * 2 <= examined.examined + examined.unexamined)
    return {};
  SampledCells some(examined, {CommonStat::kValueLike, CommonStat::kValueLikeWidths});
  if (examined.has(CommonStat::kLabelled)) add_those_with_its_label(examined, some);
  return some.cells.size() < 2 ? "" : FallbackCheck(column, some).warning();
}

}  // namespace rowsort::keys
