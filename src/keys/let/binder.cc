#include "keys/let/binder.h"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "keys/let/amount_keys.h"
#include "rowsort/error.h"

namespace rowsort::keys {
namespace {

class Binder {
 public:
  Binder(const Definitions& definitions, const FindColumn& find, KeyPlan& plan)
      : written_(definitions.terms),
        plan_(plan),
        columns_(written_.size()),
        same_as_(written_.size()),
        as_text_(written_.size()),
        as_amount_(written_.size()) {
    for (std::uint32_t i = 0; i < written_.size(); ++i) {
      same_as_[i] = i;
      if (written_[i].op != Op::kColumn) continue;
      try {
        columns_[i] = find(written_[i]);
      } catch (const Error& error) {
        fail(error.kind(), "{}: {}", written_[i].place, error.what());
      }
      same_as_[i] =
          static_cast<std::uint32_t>(std::ranges::find(columns_, columns_[i]) - columns_.begin());
    }
  }

  void bind_key(std::size_t index, std::uint32_t root) {
    ColumnKey key = plan_.keys[index];
    if (const std::optional<ColumnKey>& column = columns_[root]) {
      key.term.reset();
      key.column = column->column;
      key.name = column->name;
      if (key.type.name.empty()) key.type = column->type;
    } else if (written_[root].is_text) {
      key.term = text(root);
    } else {
      if (!key.type.name.empty() && !has_amounts(key.type.name)) {
        fail(kUsage,
             "{} is computed as a number, so it cannot be sorted as {}. Leave out the type.",
             label(key), key.type.name);
      }
      key.type = {.name = "number"};
      key.term = amount(root);
    }
    plan_.keys[index] = std::move(key);
  }

 private:
  using Use = ColumnKey::Use;

  std::uint32_t add(Term term) {
    plan_.terms.push_back(std::move(term));
    return static_cast<std::uint32_t>(plan_.terms.size() - 1);
  }

  std::size_t add_operand(ColumnKey key, Use use) {
    key.use = use;
    plan_.keys.push_back(std::move(key));
    ++plan_.operands;
    return plan_.keys.size() - 1;
  }

  // An expression has no place for a type, so it borrows that of a key on the same column, or on
  // the same computed text.
  ColumnKey typed_operand(std::uint32_t index) {
    ColumnKey operand = columns_[index]
                            ? *columns_[index]
                            : ColumnKey{.name = written_[index].name, .term = text(index)};
    if (!has_amounts(operand.type.name)) operand.type = {};
    for (const ColumnKey& key : std::span(plan_.keys).first(plan_.sort_keys)) {
      const bool is_same =
          operand.term ? key.term.has_value() : !key.term && key.column == operand.column;
      if (is_same && key.name == operand.name && has_amounts(key.type.name))
        operand.type = key.type;
    }
    return operand;
  }

  std::uint32_t present(std::uint32_t index) {
    const std::uint32_t cells = text(index);
    const std::size_t key =
        add_operand({.name = written_[index].name, .term = cells}, Use::kPresence);
    return add({.op = Op::kPresent, .is_text = true, .arguments = {cells}, .key = key});
  }

  std::uint32_t text(std::uint32_t index) {
    index = same_as_[index];
    if (const auto known = as_text_[index]) return *known;
    Term term = written_[index];
    if (std::optional<ColumnKey> column = columns_[index]) {
      column->type = {.name = "text"};
      term.key = add_operand(std::move(*column), Use::kText);
    }
    for (std::uint32_t& argument : term.arguments) {
      const bool is_tested = term.op == Op::kCoalesce && &argument != &term.arguments.back();
      argument = is_tested ? present(argument) : text(argument);
    }
    return as_text_[index].emplace(add(std::move(term)));
  }

  std::uint32_t amount(std::uint32_t index) {
    index = same_as_[index];
    if (const auto known = as_amount_[index]) return *known;
    Term term = written_[index];
    if (term.is_text && term.op != Op::kCoalesce) {
      term = {.op = Op::kRead, .key = add_operand(typed_operand(index), Use::kAmount)};
    }
    term.is_text = false;
    for (std::uint32_t& argument : term.arguments)
      argument = term.op == Op::kLength ? text(argument) : amount(argument);
    return as_amount_[index].emplace(add(std::move(term)));
  }

  const std::vector<Term>& written_;
  KeyPlan& plan_;
  // For each written term.
  std::vector<std::optional<ColumnKey>> columns_;
  std::vector<std::uint32_t> same_as_;  // the first that names its column, so that it is read once
  std::vector<std::optional<std::uint32_t>> as_text_;
  std::vector<std::optional<std::uint32_t>> as_amount_;
};

// A column with no values, and the constant 0, go with anything.
enum class Measure { kNumber, kDuration, kDate, kAny };

std::string_view measure_name(Measure measure) {
  constexpr std::array kNames = {"number", "duration", "date", "number"};
  return kNames.at(static_cast<std::size_t>(measure));
}

Measure measure_of_type(std::string_view type) {
  if (type == "date") return Measure::kDate;
  return type == "duration" || type == "time" ? Measure::kDuration : Measure::kNumber;
}

std::optional<Measure> scaled_measure(Op op, Measure a, Measure b) {
  using enum Measure;
  if (a == kDate || b == kDate) return std::nullopt;
  if (a == kAny || b == kAny) return kAny;
  // A rate, or a duration times a price, is a number for each second.
  const bool is_scaled = a != b && (op == Op::kMultiply || a == kDuration);
  return is_scaled ? kDuration : kNumber;
}

std::optional<Measure> combined_measure(Op op, Measure a, Measure b) {
  using enum Measure;
  if (op == Op::kMultiply || op == Op::kDivide) return scaled_measure(op, a, b);
  if (a == kAny || b == kAny) {
    const Measure other = a == kAny ? b : a;
    return other == kDate && op != Op::kCoalesce ? kAny : other;
  }
  if (a == b && (a != kDate || op == Op::kCoalesce)) return a;
  if (op == Op::kCoalesce || a == kNumber || b == kNumber) return std::nullopt;
  if (op == Op::kAdd) return a == b ? std::nullopt : std::optional(kDate);
  if (a != kDate) return std::nullopt;
  return b == kDate ? kDuration : kDate;
}

[[noreturn]] void refuse_measures(const Term& term, Measure a, Measure b) {
  const bool is_product = term.op == Op::kMultiply || term.op == Op::kDivide;
  const bool lacks_unit = !is_product && (a == Measure::kNumber || b == Measure::kNumber);
  const char* const sign = term.op == Op::kAdd        ? "plus"
                           : term.op == Op::kSubtract ? "minus"
                           : term.op == Op::kMultiply ? "times"
                           : term.op == Op::kDivide   ? "divided by"
                                                      : "or else";
  fail(kUsage, "{}: a {} {} a {} has no meaning. {}", term.place, measure_name(a), sign,
       measure_name(b),
       lacks_unit
           ? "Write a date or a duration in single quotes, as in '2024-12-31', '7d' or n*'1h'."
           : "A date minus a date is a duration, and a date takes a duration.");
}

// A sum keeps the unit that its numbers are written with, such as g for kilograms.
std::string_view unit_of(const KeyPlan& plan, const Term& term,
                         std::span<const std::string_view> earlier) {
  if (term.op == Op::kRead) return plan.types[term.key].unit;
  if (term.op == Op::kMultiply || term.op == Op::kDivide) return {};
  std::string_view unit;
  for (const std::uint32_t argument : term.arguments) {
    const std::string_view other = earlier[argument];
    if (!unit.empty() && !other.empty() && unit != other) {
      fail(kUsage, "{}: one side is in {} and the other in {}. Multiply one by what converts it.",
           term.place, in_quotes(unit), in_quotes(other));
    }
    if (unit.empty()) unit = other;
  }
  return unit;
}

}  // namespace

void bind_definitions(const Definitions& definitions, const FindColumn& find, KeyPlan& plan) {
  Binder binder(definitions, find, plan);
  const std::size_t given = plan.keys.size();  // binding adds operands
  for (std::size_t key = 0; key < given; ++key) {
    if (const auto name = plan.keys[key].term) binder.bind_key(key, definitions.roots[*name]);
  }
}

std::vector<std::string_view> find_measures(const KeyPlan& plan,
                                            std::span<const ColumnStats> stats) {
  std::vector<Measure> measures;
  std::vector<std::string_view> units;
  std::vector<std::string_view> names;
  for (const Term& term : plan.terms) {
    Measure measure = Measure::kNumber;
    if (term.op == Op::kRead) {
      measure =
          stats[term.key].values == 0 ? Measure::kAny : measure_of_type(plan.types[term.key].type);
    } else if (term.op == Op::kNumber) {
      if (term.text == "0") measure = Measure::kAny;
    } else if (!term.is_text && !term.arguments.empty()) {
      measure = measures[term.arguments[0]];
      for (const std::uint32_t argument : std::span(term.arguments).subspan(1)) {
        const auto combined = combined_measure(term.op, measure, measures[argument]);
        if (!combined) refuse_measures(term, measure, measures[argument]);
        measure = *combined;
      }
    }
    units.push_back(unit_of(plan, term, units));
    measures.push_back(measure);
    names.push_back(measure_name(measure));
  }
  return names;
}

}  // namespace rowsort::keys
