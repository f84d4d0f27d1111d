// number: exact decimals. The whole column decides their decimal mark and their unit.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "keys/types/number_doubts.h"
#include "keys/types/number_parser.h"

namespace rowsort::keys {
namespace {

// A column's numbers under one decimal mark.
class NumberCounts {
 public:
  NumberCounts(const TypeStats& stats, char mark)
      : stats_(stats),
        mark_(mark),
        bare_(count_under(stats, NumberClue::kBare, mark)),
        lettered_(count_under(stats, NumberClue::kLettered, mark)),
        with_unit_(count_under(stats, NumberClue::kWithUnit, mark)) {}

  // Whether each unit is an m or a b, which could be a scale.
  [[nodiscard]] bool may_have_small_scales() const {
    const std::uint64_t small = stats_.count(NumberClue::kSmallScale);
    return small != 0 && small == stats_.count(NumberClue::kWithUnit) +
                                      stats_.count(only_under(NumberClue::kWithUnit, '.')) +
                                      stats_.count(only_under(NumberClue::kWithUnit, ','));
  }

  // 1.2m is a length, unless it stands beside 950k, 3bn or 2b.
  [[nodiscard]] bool has_small_scales() const {
    return may_have_small_scales() && stats_.count(NumberClue::kSurelyScaled) != 0 &&
           (lettered_ != 0 || stats_.count(NumberClue::kNoSize) != 0 ||
            stats_.first_unlike(unit_clue(mark_)) != nullptr);
  }

  // 500m beside 2 is a half, as Kubernetes writes it: only ever with a whole number.
  [[nodiscard]] bool has_thousandths() const {
    return may_have_small_scales() && stats_.count(NumberClue::kSurelyScaled) == 0 &&
           lettered_ == 0 && stats_.count(NumberClue::kNoSize) == 0 &&
           bare_ > stats_.count(NumberClue::kZero);
  }

  // The example of the unit that every number but zero has, or null.
  [[nodiscard]] const Example* shared_unit() const {
    const bool shared = bare_ + lettered_ == stats_.count(NumberClue::kZero) &&
                        stats_.first_unlike(unit_clue(mark_)) == nullptr;
    return shared ? stats_.first(unit_clue(mark_)) : nullptr;
  }

  [[nodiscard]] std::uint64_t all() const { return bare_ + lettered_ + with_unit_; }

  [[nodiscard]] std::uint64_t values() const {
    const bool reads_units = has_small_scales() || has_thousandths() || shared_unit() != nullptr;
    return reads_units ? all() : bare_ + lettered_;
  }

  // The values that are evidence for the type. 950K is left to `size` unless something says not.
  [[nodiscard]] std::uint64_t telling() const {
    if (stats_.count(NumberClue::kNoMonth) == 0) return 0;
    std::uint64_t untelling = stats_.count(NumberClue::kUntellingBare);
    if (shared_unit() != nullptr) untelling += stats_.count(NumberClue::kUntellingWithUnit);
    // Beside 2-01, 1-02 is a month or a score.
    if (stats_.count(NumberClue::kBackwardRange) != 0) {
      untelling += stats_.count(NumberClue::kBareRange);
      if (shared_unit() != nullptr) untelling += stats_.count(NumberClue::kRangeWithUnit);
    }
    const std::uint64_t billions = stats_.count(NumberClue::kBillions);
    const bool are_counts = stats_.count(NumberClue::kSurelyBillions) != 0 ||
                            stats_.count(NumberClue::kNoSize) != 0 || has_small_scales() ||
                            (billions != 0 && billions < lettered_ && bare_ != 0);
    if (!are_counts) untelling += lettered_;
    return values() - std::min(values(), untelling);
  }

 private:
  const TypeStats& stats_;
  char mark_;
  std::uint64_t bare_;
  std::uint64_t lettered_;
  std::uint64_t with_unit_;
};

std::uint64_t numbers_under(const TypeStats& stats, char mark) {
  return NumberCounts(stats, mark).values();
}

char mark_of(const CellRules& rules, const TypeStats& stats) {
  if (rules.decimal != 0) return rules.decimal;
  return numbers_under(stats, ',') > numbers_under(stats, '.') ? ',' : '.';
}

class NumberType : public Type {
 public:
  NumberType()
      : Type({.name = "number",
              .a_value = "a number",
              .values = "numbers",
              .openings = number_openings(),
              .opens_with_qualifier = true,
              .fits_bare_numbers = true,
              .clues = NumberClue::kCount}) {}

  [[nodiscard]] std::unique_ptr<Parser> parser(const TypeSpec& spec,
                                               const ResolvedType& resolved) const override {
    return make_number_parser(resolved, /*reads_fractions=*/!spec.name.empty());
  }

  bool examine(Cell& cell, Bytes& /*scratch*/) const override {
    WrittenNumber number;
    if (!parse_number(cell.text, number)) {
      count_refused(number, cell);
      return false;
    }
    count_number(number, cell);
    if (cell.in_profile) sample_for_doubts(number, cell);
    if (!number.telling) return false;
    const NumberCounts counts(cell.stats, number.digits.fit.point ? '.' : ',');
    if (!number.unit.empty()) return counts.shared_unit() != nullptr;
    return number.scale_letter == 0 || !number.may_be_size;
  }

  [[nodiscard]] std::uint64_t fitting(std::uint64_t /*counted*/, const CellRules& rules,
                                      const TypeStats& stats) const override {
    return NumberCounts(stats, mark_of(rules, stats)).telling();
  }

  // Cells such as 950K are not made up for: they are sizes too, and `size` asks for a profile if it
  // has a B. Any other cell that makes them count is a misfit there, and so is examined.
  [[nodiscard]] std::uint64_t most_fitting(std::uint64_t /*counted*/, const CellRules& /*rules*/,
                                           const TypeStats& stats) const override {
    std::uint64_t most = 0;
    for (const char mark : {'.', ','}) {
      const NumberCounts counts(stats, mark);
      const bool may_turn =
          counts.may_have_small_scales() || stats.count(NumberClue::kNoMonth) == 0;
      most = std::max(most, may_turn ? counts.all() : counts.telling());
    }
    return most;
  }

  void resolve(const TypeSpec& /*spec*/, const CellRules& rules, const TypeStats& stats,
               ResolvedType& resolved) const override {
    resolved.decimal = mark_of(rules, stats);
    const NumberCounts counts(stats, resolved.decimal);
    if (counts.has_small_scales()) {
      resolved.variant = kSmallScales;
    } else if (counts.has_thousandths()) {
      resolved.variant = kThousandths;
    } else if (const Example* unit = counts.shared_unit()) {
      resolved.unit = unit->label;
    }
  }

  [[nodiscard]] bool needs_profile(const ColumnKey& key, const CellRules& rules,
                                   const ResolvedType& resolved,
                                   const TypeStats& encoded) const override {
    // The fast paths do not count zeros, which may be all that stands beside the units.
    const bool unit_may_be_shared = std::ranges::any_of(std::array{'.', ','}, [&](char mark) {
      return encoded.first(unit_clue(mark)) != nullptr &&
             encoded.first_unlike(unit_clue(mark)) == nullptr &&
             encoded.count(only_under(NumberClue::kBare, mark)) == 0;
    });
    return (resolved.unit.empty() && unit_may_be_shared) ||
           number_doubts_need_profile(key, rules, encoded);
  }

  [[nodiscard]] std::vector<std::string> diagnose(const Column& column,
                                                  const Locate& locate) const override {
    const TypeStats& stats = column.encoded;
    if (const Example* huge = stats.first(NumberClue::kHugeExponent)) {
      fail(kLimit,
           "{}: {} in {} has an exponent of more than {} digits, which is the limit. Use {} "
           "to sort the column as text.",
           locate(huge->offset), in_quotes(huge->cell), label(column.key), kMaxExponentDigits,
           spelling(column.key, "text"));
    }
    return number_doubts(column, numbers_under(stats, '.') == numbers_under(stats, ','), locate);
  }

  [[nodiscard]] std::string cure(const Column& column,
                                 std::span<const std::string> misfits) const override {
    return number_cure(column, misfits);
  }

  [[nodiscard]] std::string detail(const Column& column) const override {
    std::vector<std::string> parts;
    if (column.resolved.decimal == ',') parts.emplace_back("decimal comma");
    if (column.resolved.variant == kThousandths) parts.emplace_back("m for thousandths");
    const Example* example = column.encoded.first(unit_clue(column.resolved.decimal));
    WrittenNumber number;
    if (!column.resolved.unit.empty() && example != nullptr) {
      const bool readable = parse_number(example->cell, number);
      parts.push_back("unit " + printable(readable ? number.unit : column.resolved.unit));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
  }
};

}  // namespace

const Type& number_type() {
  static const NumberType kType;
  return kType;
}

}  // namespace rowsort::keys
