#include "keys/inference.h"

#include <fmt/format.h>

#include "base/text.h"
#include "keys/encoder.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

// A type, and how many cells fit it.
struct Standing {
  const Type* type = nullptr;
  std::uint64_t cells = 0;
};

// The type with the highest `score(type, cells that fit it)`, or null if all score nothing.
template <class Score>
Standing leader(const CellRules& rules, const Tally& tally, Score score) {
  Standing best;
  const auto types = inferable_types();
  for (std::size_t i = 0; i < types.size(); ++i) {
    const std::uint64_t cells = score(types[i], types[i]->fitting(tally.fits[i], rules, tally));
    if (cells > best.cells) best = {types[i], cells};
  }
  return best;
}

// Takes the worst case for the type that was encoded: that each unexamined cell fits all the
// others. A survey has none unexamined.
std::string_view infer(const CellRules& rules, const Tally& tally, const Type* encoded_as) {
  const Standing best = leader(rules, tally, [&](const Type* type, std::uint64_t cells) {
    return type == encoded_as ? cells : cells + tally.unexamined;
  });
  const bool majority = best.cells * 2 > tally.examined + tally.unexamined;
  return majority ? best.type->facts().name : "text";
}

Reading reading_for(const ColumnKey& key, const CellRules& rules, const Tally& tally,
                    const Type* encoded_as) {
  Reading reading;
  reading.type = key.type.name.empty() ? infer(rules, tally, encoded_as) : key.type.name;
  if (rules.ignore_case && !key.is_identity && reading.type == "text") reading.type = "nocase";
  type_named(reading.type).settle(key.type, rules, tally, reading);
  return reading;
}

std::string misfit_warning(const ColumnKey& key, const Type::Facts& type, std::uint64_t count,
                           const Example& first, const Locate& locate) {
  const std::string misfits =
      count == 1
          ? fmt::format("1 cell is not {} ({}); it sorts", type.a_value, in_quotes(first.cell))
          : fmt::format("{} cells are not {} (first: {}); they sort", with_commas(count),
                        type.values, in_quotes(first.cell));
  const std::string kind = type.openings.empty() ? fmt::format("is sorted by {}", type.values)
                                                 : fmt::format("is {} column", type.a_value);
  return fmt::format("{}: {} {}, but {} after the {}. Use {}:text to sort it as text.",
                     locate(first.place), label(key), kind, misfits, type.values, spelling(key));
}

}  // namespace

Reading choose(const ColumnKey& key, const CellRules& rules, const Tally& surveyed) {
  return reading_for(key, rules, surveyed, nullptr);
}

bool confirms(const ColumnKey& key, const CellRules& rules, const Reading& reading,
              const Tally& encoded) {
  const Type& type = type_named(reading.type);
  return reading_for(key, rules, encoded, &type) == reading &&
         !type.needs_survey(key.type, encoded);
}

std::vector<std::string> judge(const ColumnKey& key, const CellRules& rules, const Reading& reading,
                               const Tally& encoded, const Tally* surveyed, const Locate& locate) {
  const Type& type = type_named(reading.type);
  std::vector<std::string> warnings = type.judge({key, rules, reading, encoded, surveyed}, locate);
  if (const Example* first = encoded.first(Clue::kMisfit)) {
    warnings.push_back(misfit_warning(key, type.facts(), encoded.misfits, *first, locate));
  }
  return warnings;
}

KeyReport describe(const ColumnKey& key, const CellRules& rules, const Reading& reading,
                   const Tally& encoded, const Tally* surveyed) {
  const Type& type = type_named(reading.type);
  KeyReport report;
  report.position = key.column + 1;
  report.column = key.name.empty() ? std::to_string(report.position) : key.name;
  report.type = reading.type;
  if (!key.type.argument.empty()) report.type += fmt::format("({})", key.type.argument);
  report.detail = type.detail({key, rules, reading, encoded, surveyed});
  report.inferred = key.type.name.empty();
  report.descending = key.descending;
  report.nulls_first = key.nulls_first;
  report.values = encoded.values;
  report.misfits = encoded.misfits;
  report.missing = encoded.missing;
  if (surveyed == nullptr) return report;
  const Standing second = leader(rules, *surveyed, [&](const Type* other, std::uint64_t cells) {
    return other == &type ? 0 : cells;
  });
  if (second.type != nullptr) {
    report.runner_up = second.type->facts().name;
    report.runner_up_values = second.cells;
  }
  return report;
}

bool keeps_spellings_apart(const ColumnKey& key, const Reading& reading) {
  return key.type.name.empty() && type_named(reading.type).inferable();
}

bool is_typed_value(const ColumnKey& key, const CellRules& rules, const Reading& reading,
                    std::string_view cell) {
  if (!type_named(reading.type).inferable()) return false;
  io::Bytes padded;
  padded.append(trim(cell));
  const std::string_view text = padded.view();
  KeyBytes unused;
  Tally tally;
  Encoder(key, reading, rules).encode({.cells = {&text, 1}}, unused, tally);
  return tally.values == 1;
}

}  // namespace rowsort::keys
