#include "keys/types/number_doubts.h"

#include <algorithm>

#include "base/text.h"
#include "keys/infer/trial.h"
#include "keys/types/number_parser.h"

namespace rowsort::keys {
namespace {

std::uint64_t count_only_under(const TypeStats& stats, char mark) {
  std::uint64_t cells = 0;
  for (const Clue kind : {NumberClue::kBare, NumberClue::kLettered, NumberClue::kWithUnit}) {
    cells += stats.count(only_under(kind, mark));
  }
  return cells;
}

// Why the decimal mark is in doubt, or nothing if it is not.
std::string thin_evidence(const Column& column, bool marks_tie) {
  const TypeStats& stats = column.encoded;
  if (column.resolved.decimal == '.') {
    return marks_tie && column.rules.semicolon_separated
               ? "the column does not settle it, and files with semicolons often have decimal "
                 "commas"
               : "";
  }
  const std::uint64_t points = count_only_under(stats, '.');
  const std::uint64_t commas = count_only_under(stats, ',');
  if (points != 0) {
    return fmt::format("the comma is in {} and the point in {}", counted(commas, "clear cell"),
                       with_commas(points));
  }
  if (commas * 10 >= stats.count(NumberClue::kDoubtfulMark)) return "";
  return fmt::format("that rests on only {}", counted(commas, "cell"));
}

// Whether every point could mark thousands, and some numbers have none.
bool points_may_mark_thousands(const CellRules& rules, const TypeStats& encoded) {
  const Example* doubtful = encoded.first(NumberClue::kDoubtfulMark);
  return rules.decimal == 0 && doubtful != nullptr &&
         doubtful->cell.find('.') != std::string::npos && count_only_under(encoded, '.') == 0 &&
         count_only_under(encoded, ',') == 0 &&
         encoded.count(NumberClue::kDoubtfulMark) < encoded.all().values;
}

std::string thousands_doubt(const Column& column, const Locate& locate) {
  if (!points_may_mark_thousands(column.rules, column.encoded)) return {};
  const auto wholes = column.profiled->sampled(NumberClue::kLargestWhole);
  const auto dotted = column.profiled->sampled(NumberClue::kSmallestDotted);
  if (wholes.empty() || dotted.empty()) return {};
  // A writer that leaves 1200 unmarked does not mark thousands.
  const std::uint64_t largest = ~wholes.front().rank;
  if (largest >= 1000 || largest <= dotted.front().rank) return {};
  return fmt::format(
      "{}: {} is read with a decimal point, so {} is less than {}. Use --decimal comma if the "
      "points mark thousands, or --decimal point to confirm.",
      locate(dotted.front().offset), label(column.key), in_quotes(dotted.front().cell),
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
bool may_be_versions(const ColumnKey& key, const TypeStats& encoded) {
  return key.type.name.empty() && key.use == ColumnKey::Use::kOrder &&
         encoded.count(NumberClue::kNoVersion) == 0 &&
         encoded.count(NumberClue::kShortMinor) != 0 &&
         (encoded.count(NumberClue::kRoundMinor) != 0 ||
          (encoded.count(NumberClue::kLongMinor) != 0 && is_named_like_versions(key)));
}

std::string version_doubt(const Column& column, const Locate& locate) {
  if (!may_be_versions(column.key, column.encoded)) return {};
  const bool named = is_named_like_versions(column.key);
  const std::vector<std::uint32_t> codes = column.profiled->members(NumberClue::kMinors);
  std::uint32_t last_short = 0;  // they rise, so it comes before the long minors of its major
  for (const std::uint32_t code : codes) {
    const std::uint32_t minor = code % 100;
    if (minor < 10) last_short = code;
    if (minor < 10 || last_short / 100 != code / 100 || last_short % 100 * 10 < minor) continue;
    // 1.10 beside 1.1 is one number spelt twice, unless other cells count up towards it.
    const bool is_respelt =
        last_short % 100 <= 2 && std::ranges::binary_search(codes, code - minor + minor / 10);
    if (!named && (minor % 10 != 0 || minor >= 50 || is_respelt)) continue;
    return fmt::format(
        "{0}: {1} is read as numbers, so \"{2}.{3}\" {6} \"{2}.{4}\". Use {5} if these are "
        "versions, or {7} to confirm.",
        locate(column.profiled->first(NumberClue::kMinors)->offset), label(column.key), code / 100,
        minor, last_short % 100, spelling(column.key, "version"),
        last_short % 100 * 10 == minor ? "equals" : "is less than", spelling(column.key, "number"));
  }
  return {};
}

std::string mark_doubt(const Column& column, bool marks_tie, const Locate& locate) {
  const Example* doubtful = column.encoded.first(NumberClue::kDoubtfulMark);
  if (doubtful == nullptr || column.rules.decimal != 0) return {};
  const std::string why = thin_evidence(column, marks_tie);
  if (why.empty()) return thousands_doubt(column, locate);
  const std::string cure =
      column.resolved.decimal == '.'
          ? "--decimal point or --decimal comma to settle it"
          : fmt::format("--decimal comma to confirm, or correct {} and use --decimal point",
                        counted(count_only_under(column.encoded, ','), "cell"));
  return fmt::format(
      "{}: {} is read with a decimal {}, but {}; the other mark would change {} (first: {}). Use "
      "{}.",
      locate(doubtful->offset), label(column.key),
      column.resolved.decimal == '.' ? "point" : "comma", why,
      counted(column.encoded.count(NumberClue::kDoubtfulMark), "cell"), in_quotes(doubtful->cell),
      cure);
}

std::string currency_doubt(const Column& column, const Locate& locate) {
  const Example* other = column.encoded.first_unlike(NumberClue::kCurrency);
  if (other == nullptr) return {};
  return fmt::format(
      "{}: {} mixes currencies ({} after {}); the amounts are compared as they stand. Convert "
      "them to one currency, or use {} to sort the cells as they are written.",
      locate(other->offset), label(column.key), in_quotes(other->cell),
      in_quotes(column.encoded.first(NumberClue::kCurrency)->cell), spelling(column.key, "text"));
}

}  // namespace

void sample_for_doubts(const WrittenNumber& number, Cell& cell) {
  const Magnitude& magnitude = number.digits.under_point;
  if (number.digits.doubtful() && magnitude.marked) {
    cell.sample(NumberClue::kSmallestDotted, value_of(magnitude.whole));
  } else if (number.digits.fit.point && !magnitude.marked && !magnitude.grouped) {
    cell.sample(NumberClue::kLargestWhole, ~value_of(magnitude.whole.substr(0, 18)));
  } else if (const auto version = as_version(cell.text)) {
    cell.stats.insert(NumberClue::kMinors, version->major * 100 + version->minor);
    if (version->minor >= 10) cell.note(NumberClue::kMinors);
  }
}

bool number_doubts_need_profile(const ColumnKey& key, const CellRules& rules,
                                const TypeStats& encoded) {
  return may_be_versions(key, encoded) || points_may_mark_thousands(rules, encoded);
}

std::vector<std::string> number_doubts(const Column& column, bool marks_tie, const Locate& locate) {
  std::vector<std::string> warnings = {mark_doubt(column, marks_tie, locate),
                                       version_doubt(column, locate),
                                       currency_doubt(column, locate)};
  std::erase(warnings, "");
  return warnings;
}

std::string number_cure(const Column& column, std::span<const std::string> misfits) {
  const TypeStats& stats = column.encoded;
  if (stats.all().values == 0) return {};
  if (column.key.type.name.empty() &&
      Trial(misfits, {.name = "number"}, column.rules, column.resolved).fits_all()) {
    return fmt::format("Use {} to read fractions too.", spelling(column.key, "number"));
  }
  const bool are_plain = column.resolved.unit.empty() && column.resolved.decimal == '.' &&
                         stats.count(NumberClue::kNoSize) == 0;
  const bool has_places = stats.count(only_under(NumberClue::kBare, '.')) != 0;
  const auto has_point = [](std::string_view cell) {
    return std::ranges::count(cell, '.') >= (is_letter(cell.front()) ? 1 : 2);
  };
  if (are_plain && stats.count(NumberClue::kNoVersion) == 0 &&
      std::ranges::all_of(misfits, has_point) &&
      Trial(misfits, {.name = "version"}, column.rules).fits_all()) {
    return fmt::format("Use {} if these are versions.", spelling(column.key, "version"));
  }
  const auto is_lettered = [](std::string_view cell) {
    Cursor at(cell);
    return !at.take_digits().empty() && is_letter(at.peek());
  };
  if (are_plain && !has_places && stats.count(NumberClue::kDoubtfulMark) == 0 &&
      std::ranges::all_of(misfits, is_lettered)) {
    return fmt::format("Use {} to sort by the number and then the letters.",
                       spelling(column.key, "natural"));
  }
  return {};
}

}  // namespace rowsort::keys
