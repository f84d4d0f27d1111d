// The parser of `number`, and the clues that it keeps.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "keys/type.h"
#include "keys/types/marks.h"
#include "keys/types/number_syntax.h"
#include "keys/types/units.h"

namespace rowsort::keys {

struct NumberClue {
  enum : Clue {
    // Three kinds of number, each counted by the marks that it fits.
    kBare,
    kLettered = kBare + kMarkClues,  // 950K, which may be a size
    kWithUnit = kLettered + kMarkClues,
    kUnitUnderPoint = kWithUnit + kMarkClues,  // labelled with the unit's kind
    kUnitUnderComma,                           // likewise
    kUntellingBare,
    kUntellingWithUnit,
    kBareRange,
    kRangeWithUnit,
    kBackwardRange,
    kBillions,      // 2B
    kSmallScale,    // 2m or 2b, counted with the units
    kCurrency,      // labelled with the symbol
    kDoubtfulMark,  // a value that the other mark would change
    kHugeExponent,

    // Of these, only whether there is any is known.
    kSurelyBillions,  // 1.2B
    kSurelyScaled,    // 1.2m, 2b or 2 million
    kNoSize,
    kNoMonth,     // unlike 03.2024
    kNoVersion,   // 3.05 or 3.125
    kShortMinor,  // 3.9
    kLongMinor,   // 3.11
    kRoundMinor,  // 3.10

    // These are complete only in a profile.
    kZero,
    kMinors,          // the set of 100 * major + minor
    kLargestWhole,    // a sample
    kSmallestDotted,  // likewise, of those such as 1.004
    kCount
  };
};

// ResolvedType::variant, if 2m is two million, or else two thousandths.
inline constexpr unsigned kSmallScales = 1;
inline constexpr unsigned kThousandths = 2;

constexpr Clue unit_clue(char mark) {
  return mark == '.' ? NumberClue::kUnitUnderPoint : NumberClue::kUnitUnderComma;
}

// Adds a number to the counts from which its column is resolved. Returns its unit, as
// unit_named() does.
const Unit& count_number(const WrittenNumber& number, Cell& cell);

// The same for a cell that parse_number() refused.
void count_refused(const WrittenNumber& number, Cell& cell);

// A number such as 3.10 that may be a version.
struct MajorMinor {
  unsigned major;
  unsigned minor;
};
std::optional<MajorMinor> as_version(std::string_view cell);

// `resolved` must outlive the parser.
std::unique_ptr<Parser> make_number_parser(const ResolvedType& resolved, bool reads_fractions);

}  // namespace rowsort::keys
