#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/suggestion.h"
#include "base/text.h"
#include "keys/syntax/key_syntax.h"
#include "keys/types.h"

namespace rowsort::keys {
namespace {

using Names = std::span<const std::string>;

bool has_name(Names names, std::string_view wanted) {
  return std::ranges::any_of(
      names, [&](const std::string& name) { return equal_without_case(name, wanted); });
}

bool is_column(Names names, std::string_view text) {
  const Parse column = parse_column(trim(text));
  return column.is_position || has_name(names, column.name);
}

// Whether the key is what was left when `name` was cut at its commas.
bool is_piece_of(std::string_view name, const Parse& parse) {
  const std::size_t first = name.find(',');
  return first != std::string_view::npos &&
         (equal_without_case(trim(name.substr(0, first)), parse.name + parse.modifiers) ||
          equal_without_case(trim(name.substr(name.rfind(',') + 1)), parse.name));
}

// 2.3 or 2d.
bool is_gnu_spelling(std::string_view name) {
  Cursor at(name);
  const std::string_view field = at.take_digits();
  if (is_digit(at.peek(1)) && at.take('.')) at.take_digits();
  return !field.empty() && field.size() <= 7 &&
         at.rest().find_first_not_of("bdfghiMnRrV") == std::string_view::npos;
}

// price*qty.
bool is_arithmetic(std::string_view name, Names names) {
  const std::size_t sign = name.find_first_of("*/+-");
  if (sign == std::string_view::npos || sign + 1 == name.size()) return false;
  const std::string_view next =
      trim(name.substr(sign + 1, name.find_first_of("*/+-.", sign + 1) - sign - 1));
  return has_name(names, trim(name.substr(0, sign))) && (is_digits(next) || has_name(names, next));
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
  for (const Type* each : all_types()) known.emplace_back(each->name);
  const std::vector<std::string_view> near = nearest_names(word, known);
  if (!near.empty()) {
    return fmt::format("there is no type {}; did you mean {}?", in_quotes(word), near.front());
  }
  return fmt::format("there is no type {}. The types are {}.", in_quotes(word),
                     fmt::join(known, ", "));
}

std::string explain_no_match(const Parse& plainest, std::span<const std::string> names,
                             std::size_t width) {
  const std::string_view name = plainest.name;
  if (plainest.is_position) {
    return fmt::format("no column {}: the table has {}, counted from 1.", name.substr(0, 20),
                       counted(width, "column"));
  }
  const std::string none = "no column " + in_quotes(name);
  for (const std::string& whole : names) {
    if (!is_piece_of(whole, plainest)) continue;
    return fmt::format("{}. A name that holds a comma needs quotes: -k {}.", none,
                       shell_word(quote_name(whole)));
  }
  // Other tools write a direction as -price or +price.
  if ((name.starts_with('-') || name.starts_with('+')) && is_column(names, name.substr(1))) {
    std::string key(trim(name.substr(1)));
    const TypeSpec& type = plainest.type;
    if (!type.name.empty()) key += ':' + type_spelling(type.name, type.argument);
    return fmt::format("{}. The direction follows the column: write {}.", none,
                       shell_word(key + name.front()));
  }
  if (is_gnu_spelling(name)) {
    return none +
           ". If that is GNU sort's spelling, use --gnu: here a key is a whole cell, and takes "
           "only the letters b, f, g, h, M, n, r and V.";
  }
  const std::size_t colon = name.rfind(':', name.find('(', name.find(':')));
  if (colon != std::string_view::npos && is_column(names, name.substr(0, colon))) {
    return fmt::format("in the key {}, {}", in_quotes(name),
                       explain_unknown_type(trim(name.substr(colon + 1))));
  }
  if (is_arithmetic(name, names))
    return none + ". To sort by what is computed, name it with --let NAME=EXPR.";
  if (names.empty()) return none + ": the table has no header. Give a position, as in -k 1.";
  return none + suggestion(name, names);
}

std::string explain_many_matches(std::string_view key, std::span<const Match> matches,
                                 std::span<const std::string> names, bool has_positions) {
  constexpr std::size_t kMaxShown = 4;
  std::vector<std::string> choices;
  for (const auto& [parse, column] : matches.first(std::min(matches.size(), kMaxShown))) {
    const std::string_view name = column < names.size() ? names[column] : std::string_view();
    const bool by_name = !has_positions || std::count(names.begin(), names.end(), name) == 1;
    const std::string said =
        shell_word((by_name ? quote_name(name) : std::to_string(column + 1)) + parse->modifiers);
    choices.push_back(has_positions ? fmt::format("-k {} for column {}", said, column + 1)
                                    : fmt::format("-k {}", said));
  }
  return fmt::format("the key {} can mean {} columns. Write {}{}.", in_quotes(key),
                     with_commas(matches.size()), fmt::join(choices, ", or "),
                     matches.size() > kMaxShown ? ", and so on" : "");
}

}  // namespace rowsort::keys
