// duration: 15ms, 1h30m, 2 days or PT1H30M. Months and years have no fixed length, so are misfits.
#include <array>

#include "keys/type.h"
#include "keys/types/decimal.h"

namespace rowsort::keys {
namespace {

constexpr auto kDurationOpenings =
    std::to_array<Opening>({{"0123456789.,+-"}, {"P", "T0123456789.,"}});

constexpr std::uint64_t kSecond = 1'000'000'000;
constexpr std::uint64_t kMinute = 60 * kSecond;
constexpr std::uint64_t kHour = 60 * kMinute;
constexpr std::uint64_t kDay = 24 * kHour;
constexpr std::uint64_t kWeek = 7 * kDay;

struct Unit {
  std::string_view name;
  std::uint64_t nanoseconds;
};

// Their case matters: 5M is a size.
constexpr auto kSymbols = std::to_array<Unit>({{"s", kSecond},
                                               {"m", kMinute},
                                               {"h", kHour},
                                               {"d", kDay},
                                               {"w", kWeek},
                                               {"ms", 1'000'000},
                                               {"us", 1'000},
                                               {"\u00B5s", 1'000},
                                               {"\u03BCs", 1'000},
                                               {"ns", 1}});

constexpr auto kWords = std::to_array<Unit>({{"sec", kSecond},
                                             {"second", kSecond},
                                             {"min", kMinute},
                                             {"minute", kMinute},
                                             {"hr", kHour},
                                             {"hour", kHour},
                                             {"day", kDay},
                                             {"week", kWeek}});

// These return nanoseconds, or zero for no unit.
std::uint64_t take_time_unit(Cursor& at) {
  at.take_space();
  std::string_view name = at.take_while([](char c) { return is_letter(c) || !is_ascii(c); });
  if (name.empty()) return 0;
  for (const Unit& unit : kSymbols) {
    if (name == unit.name) return unit.nanoseconds;
  }
  if (to_lower(name.back()) == 's') name.remove_suffix(1);
  for (const Unit& unit : kWords) {
    if (equal_without_case(name, unit.name)) return unit.nanoseconds;
  }
  return 0;
}

std::uint64_t take_iso_unit(Cursor& at, bool after_t) {
  if (!after_t) {
    if (at.take('W')) return kWeek;
    return at.take('D') ? kDay : 0;
  }
  if (at.take('H')) return kHour;
  if (at.take('M')) return kMinute;
  return at.take('S') ? kSecond : 0;
}

bool write_duration(Cell& cell, io::Bytes& out) {
  Cursor at(cell.text);
  const bool negative = at.take_sign();
  const bool iso = at.take('P');
  const char mark = !iso && cell.rules.decimal == ',' ? ',' : '.';
  bool after_t = false;
  ExactSum sum;
  std::uint64_t previous = UINT64_MAX;  // units must go from larger to smaller
  do {
    if (iso) {
      after_t = after_t || at.take('T');
    } else if (previous != UINT64_MAX) {
      at.take_spaces();
    }
    Magnitude magnitude;
    if (!take_magnitude(at, mark, magnitude) || (iso && magnitude.grouped)) return false;
    const std::uint64_t unit = iso ? take_iso_unit(at, after_t) : take_time_unit(at);
    if (unit == 0 || unit >= previous) return false;
    sum.add(magnitude, unit);
    previous = unit;
  } while (!at.done());
  sum.move_to(out, negative);
  return true;
}

}  // namespace

const Type& duration_type() {
  static const PlainType kType({.name = "duration",
                                .a_value = "a duration",
                                .values = "durations",
                                .openings = kDurationOpenings},
                               write_duration);
  return kType;
}

}  // namespace rowsort::keys
