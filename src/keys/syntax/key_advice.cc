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
                             std::size_t width, std::string_view foreign) {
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
  if (is_gnu_spelling(name)) {
    return none +
           ". If that is GNU sort's spelling, use --gnu: here a key is a whole cell, and takes "
           "only the letters b, f, g, h, M, n, r and V.";
  }
  if (name.starts_with('-') && is_digits(name.substr(1))) {
    return fmt::format(
        "{}: positions count from the start, and {}- sorts down. For a line's last word, use "
        "--pattern '(\\S*)\\s*$'.",
        none, name.substr(1, 20));
  }
  if (!foreign.empty()) return fmt::format("{}. {}", none, foreign);
  if (names.empty()) return none + ": the table has no header. Give a position, as in -k 1.";
  const bool may_be_list = names.size() == 1 && nearest_names(name, names).empty();
  return none + suggestion(name, names) +
         (may_be_list ? " If that is no header, give a position, as in -k 1." : "");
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
