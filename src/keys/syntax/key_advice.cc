#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/suggestion.h"
#include "base/text.h"
#include "keys/syntax/key_syntax.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

std::string with_quotes(std::string_view name, const Parse& parse) {
  return shell_word(quote_name(name) + parse.modifiers);
}

bool has_name(std::span<const std::string> names, std::string_view wanted) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& name) { return equal_without_case(name, wanted); });
}

std::string explain_position(const Parse& parse, std::size_t width) {
  return fmt::format("no column {}: the table has {}, counted from 1.", parse.name.substr(0, 20),
                     counted(width, "column"));
}

// For 2.3 or 2d.
std::optional<std::string> explain_gnu_spelling(std::string_view name) {
  Cursor at(name);
  const std::string_view field = at.take_digits();
  if (is_digit(at.peek(1)) && at.take('.')) at.take_digits();
  if (field.empty() || field.size() > 7 ||
      at.rest().find_first_not_of("bdfghiMnRrV") != std::string_view::npos) {
    return std::nullopt;
  }
  return fmt::format(
      "no column {}. If that is GNU sort's spelling, use --gnu: here a key is a whole cell, and "
      "takes only the letters b, f, g, h, M, n, r and V.",
      in_quotes(name));
}

// For -price or +price, as other tools write a direction.
std::optional<std::string> explain_leading_sign(const Parse& parse,
                                                std::span<const std::string> names) {
  const std::string_view name = parse.name;
  if (!name.starts_with('-') && !name.starts_with('+')) return std::nullopt;
  const std::string_view rest = trim(name.substr(1));
  const Parse column = parse_column(rest);
  if (!column.is_position && !has_name(names, column.name)) return std::nullopt;
  std::string key(rest);
  if (!parse.type.name.empty()) key += ':' + parse.type.name;
  if (!parse.type.argument.empty()) key += fmt::format("({})", parse.type.argument);
  return fmt::format("no column {}. The direction follows the column: write {}.", in_quotes(name),
                     shell_word(key + name.front()));
}

// For a good column, then a colon, then no type.
std::optional<std::string> explain_bad_type(std::string_view name,
                                            std::span<const std::string> names) {
  const std::size_t bracket = name.find('(', name.find(':'));
  const std::size_t colon = name.rfind(':', bracket);
  if (colon == std::string_view::npos) return std::nullopt;
  const Parse column = parse_column(trim(name.substr(0, colon)));
  if (!column.is_position && !has_name(names, column.name)) return std::nullopt;
  return fmt::format("in the key {}, {}", in_quotes(name),
                     explain_unknown_type(trim(name.substr(colon + 1))));
}

// For price*qty.
std::optional<std::string> explain_arithmetic(std::string_view name,
                                              std::span<const std::string> names) {
  const std::size_t sign = name.find_first_of("*/+-");
  if (sign == std::string_view::npos || sign + 1 == name.size() ||
      !has_name(names, trim(name.substr(0, sign)))) {
    return std::nullopt;
  }
  const std::string_view next =
      trim(name.substr(sign + 1, name.find_first_of("*/+-.", sign + 1) - sign - 1));
  if (!is_digits(next) && !has_name(names, next)) return std::nullopt;
  return fmt::format("no column {}. To sort by what is computed, name it with --let NAME=EXPR.",
                     in_quotes(name));
}

// For a name that was cut at its comma.
std::optional<std::string> explain_comma(const Parse& parse, std::span<const std::string> names) {
  const std::string piece = parse.name + parse.modifiers;
  for (const std::string_view name : names) {
    const std::size_t first = name.find(',');
    if (first == std::string_view::npos) continue;
    if (equal_without_case(trim(name.substr(0, first)), piece) ||
        equal_without_case(trim(name.substr(name.rfind(',') + 1)), parse.name)) {
      return fmt::format("no column {}. A name that holds a comma needs quotes: -k {}.",
                         in_quotes(parse.name), shell_word(quote_name(name)));
    }
  }
  return std::nullopt;
}

}  // namespace

std::string explain_unknown_type(std::string_view type) {
  const std::string_view word = trim(type.substr(0, type.find('(')));
  if (find_type(word) != nullptr) {
    return fmt::format(
        "the brackets of {} must close, and only a direction may follow them. Put a value that "
        "holds a bracket in double quotes.",
        word);
  }
  std::vector<std::string> known;
  for (const Type* each : all_types()) known.emplace_back(each->facts().name);
  const std::vector<std::string_view> near = nearest_names(word, known);
  if (!near.empty()) {
    return fmt::format("there is no type {}; did you mean {}?", in_quotes(word), near.front());
  }
  return fmt::format("there is no type {}. The types are {}.", in_quotes(word),
                     fmt::join(known, ", "));
}

std::string explain_no_match(const Parse& plainest, std::span<const std::string> names,
                             std::size_t width) {
  const std::string& name = plainest.name;
  if (plainest.is_position) return explain_position(plainest, width);
  if (auto advice = explain_comma(plainest, names)) return *advice;
  if (auto advice = explain_leading_sign(plainest, names)) return *advice;
  if (auto advice = explain_gnu_spelling(name)) return *advice;
  if (auto advice = explain_bad_type(name, names)) return *advice;
  if (auto advice = explain_arithmetic(name, names)) return *advice;
  if (names.empty()) {
    return fmt::format("no column {}: the table has no header. Give a position, as in -k 1.",
                       in_quotes(name));
  }
  return fmt::format("no column {}{}", in_quotes(name), suggestion(name, names));
}

std::string explain_many_matches(std::string_view key, std::span<const Match> matches,
                                 std::span<const std::string> names, bool has_positions) {
  constexpr std::size_t kMaxShown = 4;
  std::vector<std::string> choices;
  for (const auto& [parse, column] : matches.first(std::min(matches.size(), kMaxShown))) {
    const std::string_view name = column < names.size() ? names[column] : std::string_view();
    const bool by_name = !has_positions || std::count(names.begin(), names.end(), name) == 1;
    const std::string said = by_name ? with_quotes(name, *parse)
                                     : shell_word(std::to_string(column + 1) + parse->modifiers);
    choices.push_back(has_positions ? fmt::format("-k {} for column {}", said, column + 1)
                                    : fmt::format("-k {}", said));
  }
  return fmt::format("the key {} can mean {} columns. Write {}{}.", in_quotes(key),
                     with_commas(matches.size()), fmt::join(choices, ", or "),
                     matches.size() > kMaxShown ? ", and so on" : "");
}

}  // namespace rowsort::keys
