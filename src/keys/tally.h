// What a run of rows showed about one key. Tallies add up, so the rows may be cut anywhere.
// To serialize one, include cereal's array, string and vector support.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "keys/day_set.h"

namespace rowsort::keys {

// A kind of cell that a message may quote, or that settles a reading.
enum class Clue : std::uint8_t {
  kMisfit,
  kUnitUnderPoint,  // labelled with the unit
  kUnitUnderComma,  // likewise
  kCurrency,        // labelled with the symbol
  kDoubtfulMark,
  kHugeExponent,
  kOnlyDayFirst,
  kOnlyMonthFirst,
  kSwappable,
  kDoubtfulCentury,  // a year from 50 to 68
};

struct Example {
  Clue clue = Clue::kMisfit;
  std::uint64_t place = 0;
  std::string cell{};  // decoded, and cut if it is long
  std::string label{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(clue, place, cell, label);
  }
};

// Numbers, by the decimal mark under which they are numbers.
struct MarkCounts {
  std::uint64_t either = 0;
  std::uint64_t only_point = 0;
  std::uint64_t only_comma = 0;

  [[nodiscard]] std::uint64_t only(char mark) const {
    return mark == '.' ? only_point : only_comma;
  }
  [[nodiscard]] std::uint64_t under(char mark) const { return either + only(mark); }
  void add(const MarkCounts& other);

  bool operator==(const MarkCounts&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(either, only_point, only_comma);
  }
};

// Dates, by the order of day and month under which they are dates.
struct DateCounts {
  std::uint64_t either = 0;
  std::uint64_t only_day_first = 0;
  std::uint64_t only_month_first = 0;
  // Of all those, the ones that the two orders read differently, by how they are written.
  std::uint64_t dotted = 0;
  std::uint64_t undotted = 0;

  void add(const DateCounts& other);

  bool operator==(const DateCounts&) const = default;
  template <class Archive>
  void serialize(Archive& archive) {
    archive(either, only_day_first, only_month_first, dotted, undotted);
  }
};

// Room in a tally for the types that can be inferred.
inline constexpr std::size_t kMostInferredTypes = 10;

// A clean column's tally allocates nothing.
struct Tally {
  // Under the encoder's reading. A survey leaves these alone.
  std::uint64_t values = 0;
  std::uint64_t misfits = 0;
  std::uint64_t missing = 0;
  std::uint64_t doubtful = 0;  // values that the other decimal mark would change

  // For inference. The encoder's own type is counted on every cell, and the others on the examined
  // cells alone. Each unexamined cell might fit any of them.
  std::uint64_t examined = 0;  // none of them missing
  std::uint64_t unexamined = 0;
  std::array<std::uint64_t, kMostInferredTypes> fits{};  // in the order of the table of types
  MarkCounts bare_numbers{};
  MarkCounts unit_numbers{};
  DateCounts dates{};
  DaySet days{};  // of the examined cells

  std::vector<Example> examples{};

  void add(const Tally& later);

  // Of each clue, keeps the example with the lowest place, and the lowest with another label.
  void note(Clue clue, std::uint64_t place, std::string_view cell, std::string_view label = {});
  // Those two, or null.
  [[nodiscard]] const Example* first(Clue clue) const;
  [[nodiscard]] const Example* first_unlike(Clue clue) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(values, misfits, missing, doubtful, examined, unexamined, fits, bare_numbers,
            unit_numbers, dates, days, examples);
  }
};

}  // namespace rowsort::keys
