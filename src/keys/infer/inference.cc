#include "keys/infer/inference.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "keys/encode/encoder.h"
#include "keys/infer/trial.h"
#include "keys/infer/value_like.h"
#include "keys/infer/warnings.h"
#include "keys/let/amount_keys.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

// A type, and how many cells fit it.
struct TypeCount {
  const Type* type = nullptr;
  std::uint64_t cells = 0;
};

// Takes the worst case for the type that was encoded: that each unexamined cell fits all the
// others. A profile has none unexamined.
TypeCount count_for(std::size_t index, const CellRules& rules, const ColumnStats& stats,
                    const Type* encoded_as) {
  const Type* type = inferable_types()[index];
  const bool is_exact = type == encoded_as || stats.unexamined == 0;
  const auto count = is_exact ? type->fitting : type->most_fitting;
  const std::uint64_t cells = count != nullptr ? count(rules, stats) : stats.fits[index];
  return {type, cells + (is_exact ? 0 : stats.unexamined)};
}

// Empty if no type fits most cells.
std::string_view infer(const CellRules& rules, const ColumnStats& stats, const Type* encoded_as) {
  TypeCount best;
  for (std::size_t i = 0; i < inferable_types().size(); ++i) {
    const TypeCount counted = count_for(i, rules, stats, encoded_as);
    if (counted.cells > best.cells) best = counted;
  }
  const bool majority = best.cells * 2 > stats.examined + stats.unexamined;
  return majority ? best.type->name : "";
}

// What arithmetic works on is never text, however few of its cells fit a type. And cells that all
// count days order well as numbers with a unit, but must be a duration to be added to others.
std::string_view infer_amount(const CellRules& rules, const ColumnStats& stats,
                              const Type* encoded_as) {
  ResolvedType as_number;
  kNumberType.resolve({}, rules, stats, as_number);
  const bool yields_ties = !as_number.unit.empty() && as_number.unit != "m";  // metres, more likely
  TypeCount best{&kNumberType, 0};
  for (std::size_t i = 0; i < inferable_types().size(); ++i) {
    if (!has_amounts(inferable_types()[i]->name)) continue;
    const TypeCount counted = count_for(i, rules, stats, encoded_as);
    const bool wins_tie = yields_ties && best.type == &kNumberType && best.cells > 0;
    if (counted.cells + (wins_tie ? 1 : 0) > best.cells) best = counted;
  }
  return best.type->name;
}

bool infers_order(const ColumnKey& key) {
  return key.type.name.empty() && !key.is_identity && key.use == ColumnKey::Use::kOrder;
}

std::string_view type_name(const ColumnKey& key, const CellRules& rules, const ColumnStats& stats,
                           const Type* encoded_as) {
  if (!key.type.name.empty()) return key.type.name;
  if (key.use == ColumnKey::Use::kAmount) return infer_amount(rules, stats, encoded_as);
  if (infers_order(key) && stats.shape.is_of_chromosomes()) return "chrom";
  const std::string_view fitting = infer(rules, stats, encoded_as);
  if (!fitting.empty() && !(infers_order(key) && stats.shape.is_of_labels())) return fitting;
  if (!infers_order(key) || stats.shape.is_of_codes()) return "text";
  return rules.collate.name.empty() ? std::string_view("alpha") : rules.collate.name;
}

ResolvedType resolve_type(const ColumnKey& key, const CellRules& rules, const ColumnStats& stats,
                          const Type* encoded_as) {
  ResolvedType resolved;
  resolved.type = type_name(key, rules, stats, encoded_as);
  if (rules.ignore_case && !key.is_identity && resolved.type == "text") resolved.type = "nocase";
  const Type& type = type_named(resolved.type);
  resolved.ignores_case = rules.ignore_case && type.may_ignore_case;
  if (type.resolve != nullptr) type.resolve(key.type, rules, stats, resolved);
  return resolved;
}

// Whether the key is text only because no type fits.
bool falls_back(const ColumnKey& key, const Type& type) {
  return infers_order(key) && !type.inferable() && &type != &kChromType;
}

// Values take no shape as they are encoded, but X and MT among numbers are misfits, and so is the
// 12A that makes labels. A full sample may have left that one out.
bool shape_may_overrule(const ColumnKey& key, const CellRules& rules, const Type& type,
                        const ColumnStats& encoded) {
  if (!infers_order(key) || !rules.collate.name.empty() || encoded.misfits == 0) return false;
  const auto misfits = encoded.sampled(CommonStat::kMisfit);
  const auto all_are = [&](auto test) {
    return std::ranges::all_of(misfits, test, &Sampled::cell);
  };
  return (&type == &kNumberType && all_are(TextShape::is_chromosome)) ||
         (all_are(TextShape::is_label) && (misfits.size() == kMaxSampled || !all_are(is_digits)));
}

// Of the other types that would order a sample of the cells differently, the one that most fit.
TypeCount runner_up(const TypedColumn& column, const ColumnStats& profiled) {
  SampledCells some(profiled, {CommonStat::kAnyCell});
  for (const Sampled& misfit : column.encoded.sampled(CommonStat::kMisfit)) {
    some.cells.push_back(misfit.cell);
  }
  const Trial chosen(some.cells, column.key.type, column.rules, column.resolved);
  TypeCount best;
  for (std::size_t i = 0; i < inferable_types().size(); ++i) {
    const TypeCount other = count_for(i, column.rules, profiled, nullptr);
    ResolvedType resolved{.type = std::string(other.type->name)};
    if (other.cells <= best.cells || resolved.type == column.resolved.type) continue;
    if (other.type->resolve != nullptr) other.type->resolve({}, column.rules, profiled, resolved);
    if (chosen.reversed_by(Trial(some.cells, {}, column.rules, resolved))) best = other;
  }
  return best;
}

}  // namespace

ResolvedType choose(const ColumnKey& key, const CellRules& rules, const ColumnStats& profiled) {
  return resolve_type(key, rules, profiled, nullptr);
}

bool confirms(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
              const ColumnStats& encoded) {
  const Type& type = type_named(resolved.type);
  return resolve_type(key, rules, encoded, &type) == resolved &&
         !(type.needs_profile != nullptr && type.needs_profile({key, rules, resolved, encoded})) &&
         !shape_may_overrule(key, rules, type, encoded) &&
         !(falls_back(key, type) && fallback_needs_profile(encoded));
}

std::vector<std::string> diagnose(const ColumnKey& key, const CellRules& rules,
                                  const ResolvedType& resolved, const ColumnStats& encoded,
                                  const ColumnStats* profiled, const Locate& locate) {
  const Type& type = type_named(resolved.type);
  if (!key.own_type.empty()) return {};
  const TypedColumn column{key, rules, resolved, encoded, profiled, locate};
  std::vector<std::string> warnings;
  if (type.diagnose != nullptr) warnings = type.diagnose(column);
  if (encoded.misfits != 0) warnings.push_back(misfit_warning(type, column));
  if (falls_back(key, type)) warnings.push_back(fallback_warning(column));
  std::erase(warnings, "");
  return warnings;
}

KeyReport describe(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                   const ColumnStats& encoded, const ColumnStats* profiled) {
  const Type& type = type_named(resolved.type);
  const TypedColumn column{key, rules, resolved, encoded, profiled};
  KeyReport report;
  report.position = key.column + 1;
  report.column = key.name.empty() ? std::to_string(report.position) : key.name;
  report.type = type_spelling(resolved.type, spec_of(key, rules, resolved).argument);
  if (!key.own_type.empty()) report.type = key.own_type;
  if (type.detail != nullptr) report.detail = type.detail(column);
  report.inferred = key.type.name.empty();
  report.descending = key.descending;
  report.nulls_first = key.nulls_first;
  report.values = encoded.values;
  report.misfits = encoded.misfits;
  report.missing = encoded.missing;
  if (profiled == nullptr) return report;
  const TypeCount second = runner_up(column, *profiled);
  if (second.type != nullptr) {
    report.runner_up = second.type->name;
    report.runner_up_values = second.cells;
  }
  return report;
}

ResolvedType choose_text(const ColumnKey& key, const CellRules& rules, const TextShape& shape) {
  return choose(key, rules, {.shape = shape});
}

bool is_inferred_text(const ColumnKey& key, const ResolvedType& resolved) {
  return infers_order(key) && !type_named(resolved.type).inferable();
}

bool rises_as_text(const ColumnKey& key, CellRules rules, std::string_view first,
                   std::string_view second) {
  rules.encoding = {};
  rules.collate = {.name = "text"};
  Bytes padded;
  padded.append(first);
  padded.append(second);
  const std::array cells = {padded.view().substr(0, first.size()),
                            padded.view().substr(first.size())};
  KeyBytes keys;
  ColumnStats unused;
  Encoder(key, choose(key, rules, {}), rules).encode({cells}, keys, unused);
  return keys.bytes.view().substr(0, keys.bounds[1]) < keys.bytes.view().substr(keys.bounds[1]);
}

bool keeps_spellings_apart(const ColumnKey& key, const ResolvedType& resolved) {
  return key.type.name.empty() && type_named(resolved.type).inferable();
}

bool is_typed_value(const ColumnKey& key, const CellRules& rules, const ResolvedType& resolved,
                    std::string_view cell) {
  if (!type_named(resolved.type).inferable()) return false;
  Bytes padded;
  padded.append(trim(cell));
  const std::string_view text = padded.view();
  KeyBytes unused;
  ColumnStats stats;
  Encoder(key, resolved, rules).encode({.cells = {&text, 1}}, unused, stats);
  return stats.values == 1;
}

}  // namespace rowsort::keys
