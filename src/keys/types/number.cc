// number: exact decimals. Here the column settles their decimal mark and their unit.
#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/text.h"
#include "keys/types/number_parser.h"

namespace rowsort::keys {
namespace {

// The example of the unit that every number has under this mark, or null.
const Example* shared_unit(const Tally& tally, char mark) {
  const bool shared =
      tally.bare_numbers.under(mark) == 0 && tally.first_unlike(unit_clue(mark)) == nullptr;
  return shared ? tally.first(unit_clue(mark)) : nullptr;
}

std::uint64_t numbers_under(const Tally& tally, char mark) {
  return (shared_unit(tally, mark) != nullptr ? tally.unit_numbers : tally.bare_numbers)
      .under(mark);
}

char mark_of(const CellRules& rules, const Tally& tally) {
  if (rules.decimal != 0) return rules.decimal;
  return numbers_under(tally, ',') > numbers_under(tally, '.') ? ',' : '.';
}

// Why the decimal mark is in doubt, or nothing if it is not.
std::string thin_evidence(const Column& column) {
  const Tally& tally = column.encoded;
  if (column.reading.decimal == '.') {
    const bool tie = numbers_under(tally, '.') == numbers_under(tally, ',');
    return tie && column.rules.semicolon_separated ? "the column does not settle it, and files "
                                                     "with semicolons often have decimal commas"
                                                   : "";
  }
  const MarkCounts& counts = column.reading.unit.empty() ? tally.bare_numbers : tally.unit_numbers;
  if (counts.only_point != 0) {
    return fmt::format("the comma is in {} and the point in {}",
                       counted(counts.only_comma, "clear cell"), with_commas(counts.only_point));
  }
  if (counts.only_comma * 10 >= tally.doubtful) return "";
  return fmt::format("that rests on only {}", counted(counts.only_comma, "cell"));
}

class NumberType : public Type {
 public:
  NumberType()
      : Type({.name = "number",
              .a_value = "a number",
              .values = "numbers",
              .openings = number_openings(),
              .fits_bare_numbers = true}) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& /*spec*/,
                                               const Reading& reading) const override {
    return make_number_parser(reading);
  }

  bool examine(Cell& cell, io::Bytes& /*scratch*/) const override {
    WrittenNumber number;
    if (!parse_number(cell.text, number)) return false;
    count_number(number, cell);
    return number.unit.empty() || shared_unit(cell.tally, number.fits_point ? '.' : ',') != nullptr;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& rules,
                                      const Tally& tally) const override {
    return numbers_under(tally, mark_of(rules, tally));
  }

  void settle(const TypeSpec& /*spec*/, const CellRules& rules, const Tally& tally,
              Reading& reading) const override {
    reading.decimal = mark_of(rules, tally);
    if (const Example* unit = shared_unit(tally, reading.decimal)) reading.unit = unit->label;
  }

  [[nodiscard]] std::vector<std::string> judge(const Column& column,
                                               const Locate& locate) const override {
    const Tally& tally = column.encoded;
    if (const Example* huge = tally.first(Clue::kHugeExponent)) {
      fail(kLimit,
           "{}: {} in {} has an exponent of more than {} digits, which is the limit. Use {}:text "
           "to sort the column as text.",
           locate(huge->place), in_quotes(huge->cell), label(column.key), kMostExponentDigits,
           spelling(column.key));
    }
    std::vector<std::string> warnings;
    const Example* doubtful =
        column.rules.decimal == 0 ? tally.first(Clue::kDoubtfulMark) : nullptr;
    if (const std::string why = doubtful != nullptr ? thin_evidence(column) : ""; !why.empty()) {
      warnings.push_back(fmt::format(
          "{}: {} is read with a decimal {}, but {}; the other mark would change {} (first: {}). "
          "Use --decimal point or --decimal comma to settle it.",
          locate(doubtful->place), label(column.key),
          column.reading.decimal == '.' ? "point" : "comma", why, counted(tally.doubtful, "cell"),
          in_quotes(doubtful->cell)));
    }
    if (const Example* other = tally.first_unlike(Clue::kCurrency)) {
      warnings.push_back(fmt::format(
          "{}: {} mixes currencies ({} after {}); the amounts are compared as they stand. Use "
          "{}:text to sort it as text.",
          locate(other->place), label(column.key), in_quotes(other->cell),
          in_quotes(tally.first(Clue::kCurrency)->cell), spelling(column.key)));
    }
    return warnings;
  }

  [[nodiscard]] std::string detail(const Column& column) const override {
    std::vector<std::string> parts;
    if (column.reading.decimal == ',') parts.emplace_back("decimal comma");
    if (!column.reading.unit.empty()) parts.push_back("unit " + printable(column.reading.unit));
    return fmt::format("{}", fmt::join(parts, ", "));
  }
};

}  // namespace

const Type& number_type() {
  static const NumberType kType;
  return kType;
}

}  // namespace rowsort::keys
