// number: exact decimals. The whole column decides their decimal mark and their unit. It warns
// where a column has another reading that would order it differently.
#include <fmt/ranges.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/types/number_parser.h"
#include "values/decimal.h"
#include "values/number.h"

namespace rowsort::keys {
namespace {

constexpr std::string_view kCapitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view kBeforeAmount = "0123456789 .-";

constexpr auto kNumberPrefixes = std::to_array<PrefixPattern>({
    // The bytes above ASCII start the currency symbols, and signs such as minus and infinity.
    {"0123456789+-(.,$\xC2\xD6\xD8\xDF\xE0\xE1\xE2\xEA\xEF\xF0"},
    {"#~<>", "0123456789 =$.-"},
    {"i", "n", "f"},
    {kCapitals, kCapitals, kCapitals, " "},
    {"UEGJCIA", "SUBPHNA", "DRPYF", kDigits},
    {kCapitals, kCapitals, "$"},
    {kCapitals, "$"},
    {"rkfnt", "sprmohkz", kBeforeAmount},
    {"ks", "sf", "hr", kBeforeAmount},
    {"RS", " /"},
    {"z", "\xC5"},
    {"A", "D", " "},
});

// A column's numbers under one decimal mark.
class NumberCounts {
 public:
  NumberCounts(const ColumnStats& stats, char mark)
      : stats_(stats),
        mark_(mark),
        bare_(count_under(stats, NumberStat::kBare, mark)),
        lettered_(count_under(stats, NumberStat::kLettered, mark)),
        with_unit_(count_under(stats, NumberStat::kWithUnit, mark)) {}

  // Whether each unit is an m or a b, which could be a scale.
  [[nodiscard]] bool may_have_small_scales() const {
    const std::uint64_t small = stats_.count(NumberStat::kSmallScale);
    return small != 0 && small == count_under(stats_, NumberStat::kWithUnit, '.') +
                                      stats_.count(only_under(NumberStat::kWithUnit, ','));
  }

  // 1.2m is a length, unless it stands beside 950k, 3bn or 2b.
  [[nodiscard]] bool has_small_scales() const {
    return may_have_small_scales() && stats_.has(NumberStat::kSurelyScaled) &&
           (lettered_ != 0 || stats_.has(NumberStat::kNoSize) ||
            stats_.first_unlike(unit_stat(mark_)) != nullptr);
  }

  // 500m beside 2 is a half, as Kubernetes writes it: only ever with a whole number.
  [[nodiscard]] bool has_thousandths() const {
    return may_have_small_scales() && !stats_.has(NumberStat::kSurelyScaled) && lettered_ == 0 &&
           !stats_.has(NumberStat::kNoSize) && bare_ > stats_.count(NumberStat::kZero);
  }

  // The example of the unit that every number but zero has, or null.
  [[nodiscard]] const Example* shared_unit() const {
    const bool shared = bare_ + lettered_ == stats_.count(NumberStat::kZero) &&
                        stats_.first_unlike(unit_stat(mark_)) == nullptr;
    return shared ? stats_.first(unit_stat(mark_)) : nullptr;
  }

  [[nodiscard]] std::uint64_t all() const { return bare_ + lettered_ + with_unit_; }

  [[nodiscard]] std::uint64_t values() const {
    const bool reads_units = has_small_scales() || has_thousandths() || shared_unit() != nullptr;
    return reads_units ? all() : bare_ + lettered_;
  }

  // The values that are evidence for the type. 950K is left to `size` unless something says not.
  [[nodiscard]] std::uint64_t evidence() const {
    if (!stats_.has(NumberStat::kNoMonth)) return 0;
    std::uint64_t ambiguous = stats_.count(NumberStat::kAmbiguousBare);
    if (shared_unit() != nullptr) ambiguous += stats_.count(NumberStat::kAmbiguousWithUnit);
    // Beside 2-01, 1-02 is a month or a score.
    if (stats_.has(NumberStat::kBackwardRange)) {
      ambiguous += stats_.count(NumberStat::kBareRange);
      if (shared_unit() != nullptr) ambiguous += stats_.count(NumberStat::kRangeWithUnit);
    }
    const std::uint64_t billions = stats_.count(NumberStat::kBillions);
    const bool are_counts = stats_.has(NumberStat::kSurelyBillions) ||
                            stats_.has(NumberStat::kNoSize) || has_small_scales() ||
                            (billions != 0 && billions < lettered_ && bare_ != 0);
    if (!are_counts) ambiguous += lettered_;
    return values() - std::min(values(), ambiguous);
  }

 private:
  const ColumnStats& stats_;
  char mark_;
  std::uint64_t bare_;
  std::uint64_t lettered_;
  std::uint64_t with_unit_;
};

std::uint64_t numbers_under(const ColumnStats& stats, char mark) {
  return NumberCounts(stats, mark).values();
}

char mark_of(const CellRules& rules, const ColumnStats& stats) {
  if (rules.decimal != 0) return rules.decimal;
  return numbers_under(stats, ',') > numbers_under(stats, '.') ? ',' : '.';
}

std::uint64_t count_only_under(const ColumnStats& stats, char mark) {
  std::uint64_t cells = 0;
  for (const Stat kind : {NumberStat::kBare, NumberStat::kLettered, NumberStat::kWithUnit}) {
    cells += stats.count(only_under(kind, mark));
  }
  return cells;
}

// Why the decimal mark is in doubt, or nothing if it is not.
std::string thin_evidence(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  if (column.resolved.decimal == '.') {
    if (!column.rules.semicolon_separated || numbers_under(stats, '.') != numbers_under(stats, ','))
      return "";
    return "the column does not settle it, and files with semicolons often have decimal commas";
  }
  const std::uint64_t points = count_only_under(stats, '.');
  const std::uint64_t commas = count_only_under(stats, ',');
  if (points != 0) {
    return fmt::format("the comma is in {} and the point in {}", counted(commas, "clear cell"),
                       with_commas(points));
  }
  if (commas * 10 >= stats.count(NumberStat::kDoubtfulMark)) return "";
  return fmt::format("that rests on only {}", counted(commas, "cell"));
}

// Whether every point could mark thousands, and some numbers have none.
bool points_may_mark_thousands(const CellRules& rules, const ColumnStats& encoded) {
  const Example* doubtful = encoded.first(NumberStat::kDoubtfulMark);
  return rules.decimal == 0 && doubtful != nullptr &&
         doubtful->cell.find('.') != std::string::npos && count_only_under(encoded, '.') == 0 &&
         count_only_under(encoded, ',') == 0 &&
         encoded.count(NumberStat::kDoubtfulMark) < encoded.values;
}

std::string thousands_warning(const TypedColumn& column) {
  if (!points_may_mark_thousands(column.rules, column.encoded)) return {};
  const auto wholes = column.profiled->sampled(NumberStat::kLargestWhole);
  const auto dotted = column.profiled->sampled(NumberStat::kSmallestDotted);
  if (wholes.empty() || dotted.empty()) return {};
  // A writer that leaves 1200 unmarked does not mark thousands.
  const std::uint64_t largest = ~wholes.front().rank;
  if (largest >= 1000 || largest <= dotted.front().rank) return {};
  return fmt::format(
      "{} is read with a decimal point, so {} is less than {}. Use --decimal comma if the "
      "points mark thousands, or --decimal point to confirm.",
      column.subject(dotted.front().offset), in_quotes(dotted.front().cell),
      in_quotes(wholes.front().cell));
}

bool is_named_like_versions(const ColumnKey& key) {
  std::string name = key.name;
  std::ranges::transform(name, name.begin(), to_lower);
  const std::size_t at = name.find("version");
  return name == "ver" || name == "release" ||
         (at != std::string::npos && !name.substr(0, at).ends_with("con"));
}

// Decimals have a fixed number of places or no zero at the end, so 3.10 beside 3.9 is odd.
bool may_be_versions(const ColumnKey& key, const ColumnStats& encoded) {
  return key.type.name.empty() && key.use == ColumnKey::Use::kOrder &&
         !encoded.has(NumberStat::kNoVersion) && encoded.has(NumberStat::kShortMinor) &&
         (encoded.has(NumberStat::kRoundMinor) ||
          (encoded.has(NumberStat::kLongMinor) && is_named_like_versions(key)));
}

std::string version_warning(const TypedColumn& column) {
  if (!may_be_versions(column.key, column.encoded)) return {};
  const bool named = is_named_like_versions(column.key);
  const std::vector<std::uint32_t> codes = column.profiled->members(NumberStat::kMinors);
  std::uint32_t last_short = 0;  // they rise, so it comes before the long minors of its major
  for (const std::uint32_t code : codes) {
    const std::uint32_t minor = code % 100;
    if (minor < 10) last_short = code;
    if (minor < 10 || last_short / 100 != code / 100 || last_short % 100 * 10 < minor) continue;
    // 1.10 beside 1.1 is one number spelt twice, unless other cells count up towards it.
    const bool is_respelt =
        last_short % 100 <= 2 && std::ranges::binary_search(codes, code - minor + minor / 10);
    if (!named && (minor % 10 != 0 || minor >= 50 || is_respelt)) continue;
    return fmt::format(R"({0} is read as numbers, so "{1}.{2}" {3} "{1}.{4}". {5})",
                       column.subject(column.profiled->first(NumberStat::kMinors)->offset),
                       code / 100, minor,
                       last_short % 100 * 10 == minor ? "equals" : "is less than", last_short % 100,
                       use_or_confirm(column.key, "version", "if these are versions", "number"));
  }
  return {};
}

std::string mark_warning(const TypedColumn& column) {
  const Example* doubtful = column.encoded.first(NumberStat::kDoubtfulMark);
  if (doubtful == nullptr || column.rules.decimal != 0) return {};
  const std::string why = thin_evidence(column);
  if (why.empty()) return thousands_warning(column);
  const std::string cure =
      column.resolved.decimal == '.'
          ? "--decimal point or --decimal comma to settle it"
          : fmt::format("--decimal comma to confirm, or correct {} and use --decimal point",
                        counted(count_only_under(column.encoded, ','), "cell"));
  return fmt::format(
      "{} is read with a decimal {}, but {}; the other mark would change {} (first: {}). Use "
      "{}.",
      column.subject(doubtful->offset), column.resolved.decimal == '.' ? "point" : "comma", why,
      counted(column.encoded.count(NumberStat::kDoubtfulMark), "cell"), in_quotes(doubtful->cell),
      cure);
}

std::string currency_warning(const TypedColumn& column) {
  const Example* other = column.encoded.first_unlike(NumberStat::kCurrency);
  if (other == nullptr) return {};
  return fmt::format(
      "{} mixes currencies ({} after {}); the amounts are compared as they stand. Convert "
      "them to one currency, or use {} to sort the cells as they are written.",
      column.subject(other->offset), in_quotes(other->cell),
      in_quotes(column.encoded.first(NumberStat::kCurrency)->cell), spelling(column.key, "text"));
}

// Keeps what the warnings need of a profile.
void sample_for_warnings(const values::WrittenNumber& number, Cell& cell) {
  const values::Magnitude& magnitude = number.digits.under_point;
  if (number.digits.doubtful() && magnitude.marked) {
    cell.sample(NumberStat::kSmallestDotted, value_of(magnitude.whole));
  } else if (number.digits.fit.point && !magnitude.marked && !magnitude.grouped) {
    cell.sample(NumberStat::kLargestWhole, ~value_of(magnitude.whole.substr(0, 18)));
  } else if (const auto version = as_version(cell.text)) {
    cell.stats.insert(NumberStat::kMinors, version->major * 100 + version->minor);
    if (version->minor >= 10) cell.note(NumberStat::kMinors);
  }
}

bool examine_number(Cell& cell, Bytes& /*scratch*/) {
  values::WrittenNumber number;
  if (!parse_or_count(cell, number)) return false;
  count_number(number, cell);
  if (cell.in_profile) sample_for_warnings(number, cell);
  if (!number.is_evidence) return false;
  const NumberCounts counts(cell.stats, number.digits.fit.point ? '.' : ',');
  if (!number.unit.empty()) return counts.shared_unit() != nullptr;
  return number.scale_letter == 0 || !number.may_be_size;
}

std::uint64_t fitting_numbers(const CellRules& rules, const ColumnStats& stats) {
  return NumberCounts(stats, mark_of(rules, stats)).evidence();
}

// Cells such as 950K are not made up for: they are sizes too, and `size` asks for a profile if it
// has a B. Any other cell that makes them count is a misfit there, and so is examined.
std::uint64_t most_fitting_numbers(const CellRules& /*rules*/, const ColumnStats& stats) {
  std::uint64_t most = 0;
  for (const char mark : {'.', ','}) {
    const NumberCounts counts(stats, mark);
    const bool may_turn = counts.may_have_small_scales() || !stats.has(NumberStat::kNoMonth);
    most = std::max(most, may_turn ? counts.all() : counts.evidence());
  }
  return most;
}

void resolve_number(const TypeSpec& /*spec*/, const CellRules& rules, const ColumnStats& stats,
                    ResolvedType& resolved) {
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

bool numbers_need_profile(const TypedColumn& column) {
  const ColumnStats& encoded = column.encoded;
  // The fast paths do not count zeros, which may be all that stands beside the units.
  const bool unit_may_be_shared = std::ranges::any_of(std::array{'.', ','}, [&](char mark) {
    return encoded.first(unit_stat(mark)) != nullptr &&
           encoded.first_unlike(unit_stat(mark)) == nullptr &&
           !encoded.has(only_under(NumberStat::kBare, mark));
  });
  return (column.resolved.unit.empty() && unit_may_be_shared) ||
         may_be_versions(column.key, encoded) || points_may_mark_thousands(column.rules, encoded);
}

std::vector<std::string> diagnose_numbers(const TypedColumn& column) {
  const ColumnStats& stats = column.encoded;
  if (const Example* huge = stats.first(NumberStat::kHugeExponent)) {
    fail(kLimit,
         "{}: {} in {} has an exponent of more than {} digits, which is the limit. Use {} "
         "to sort the column as text.",
         column.locate(huge->offset), in_quotes(huge->cell), label(column.key),
         values::kMaxExponentDigits, spelling(column.key, "text"));
  }
  return {mark_warning(column), version_warning(column), currency_warning(column)};
}

std::string cure_numbers(const TypedColumn& column, std::span<const std::string> misfits) {
  const ColumnStats& stats = column.encoded;
  if (stats.values == 0) return {};
  if (column.key.type.name.empty() &&
      Trial(misfits, {.name = "number"}, column.rules, column.resolved).fits_all()) {
    return fmt::format("Use {} to read fractions too.", spelling(column.key, "number"));
  }
  const bool are_plain = column.resolved.unit.empty() && column.resolved.decimal == '.' &&
                         !stats.has(NumberStat::kNoSize);
  const bool has_places = stats.has(only_under(NumberStat::kBare, '.'));
  const auto has_point = [](std::string_view cell) {
    return std::ranges::count(cell, '.') >= (is_letter(cell.front()) ? 1 : 2);
  };
  if (are_plain && !stats.has(NumberStat::kNoVersion) && std::ranges::all_of(misfits, has_point) &&
      Trial(misfits, {.name = "version"}, column.rules).fits_all()) {
    return fmt::format("Use {} if these are versions.", spelling(column.key, "version"));
  }
  const auto is_lettered = [](std::string_view cell) {
    Cursor at(cell);
    return !at.take_digits().empty() && is_letter(at.peek());
  };
  if (are_plain && !has_places && !stats.has(NumberStat::kDoubtfulMark) &&
      std::ranges::all_of(misfits, is_lettered)) {
    return fmt::format("Use {} to sort by the number and then the letters.",
                       spelling(column.key, "natural"));
  }
  return {};
}

std::string number_detail(const TypedColumn& column) {
  std::vector<std::string> parts;
  if (column.resolved.decimal == ',') parts.emplace_back("decimal comma");
  if (column.resolved.variant == kThousandths) parts.emplace_back("m for thousandths");
  const Example* example = column.encoded.first(unit_stat(column.resolved.decimal));
  values::WrittenNumber number;
  if (!column.resolved.unit.empty() && example != nullptr) {
    const bool readable = values::parse_number(example->cell, number);
    parts.push_back("unit " + printable(readable ? number.unit : column.resolved.unit));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

constinit const Type kNumberType = {.name = "number",
                                    .a_value = "a number",
                                    .values = "numbers",
                                    .prefixes = kNumberPrefixes,
                                    .starts_with_qualifier = true,
                                    .fits_bare_numbers = true,
                                    .marks = NumberStat::kBare,
                                    .parser = make_number_parser,
                                    .examine = examine_number,
                                    .fitting = fitting_numbers,
                                    .most_fitting = most_fitting_numbers,
                                    .resolve = resolve_number,
                                    .needs_profile = numbers_need_profile,
                                    .diagnose = diagnose_numbers,
                                    .cure = cure_numbers,
                                    .detail = number_detail};

}  // namespace rowsort::keys
