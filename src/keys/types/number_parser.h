// The parser of `number`, and what it counts.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "keys/types.h"
#include "values/number.h"
#include "values/units.h"

namespace rowsort::keys {

// ResolvedType::variant, if 2m is two million, or else two thousandths.
inline constexpr unsigned kSmallScales = 1;
inline constexpr unsigned kThousandths = 2;

constexpr Stat unit_stat(char mark) {
  return mark == '.' ? NumberStat::kUnitUnderPoint : NumberStat::kUnitUnderComma;
}

// Adds a number to the counts from which its column is resolved. Returns its unit, as
// unit_named() does.
const values::Unit& count_number(const values::WrittenNumber& number, Cell& cell);

// parse_number(), which also counts what a refused cell shows.
bool parse_or_count(Cell& cell, values::WrittenNumber& number);

// A number such as 3.10 that may be a version.
struct MajorMinor {
  unsigned major;
  unsigned minor;
};
std::optional<MajorMinor> as_version(std::string_view cell);

std::unique_ptr<Parser> make_number_parser(const TypeSpec& spec, const ResolvedType& resolved);

// What -n makes of a cell such as `0.5: b`, which only starts with a number.
// Orders cells by the number that they start with, those with none last, and then as `words` does.
std::unique_ptr<Parser> leading_number_parser(std::unique_ptr<Parser> words);

}  // namespace rowsort::keys
