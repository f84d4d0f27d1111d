// The words of a log's line, and those that are name=value pairs.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "values/cursor.h"

namespace rowsort::format {

constexpr bool is_upper_case(std::string_view text) { return std::ranges::none_of(text, is_small); }

inline std::string_view leading_letters(std::string_view text) {
  return Cursor(text).take_letters();
}

constexpr std::string_view without_leading(std::string_view any_of, std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(any_of), text.size()));
}

// The size of the terminal's code, such as a colour, that `text` starts with; or 0.
constexpr std::size_t colour_size(std::string_view text) {
  return text.starts_with('\x1B') ? text.find_first_of("mK") + 1 : 0;
}

// Takes the next word from `rest`, or returns null data. A word that opens with a double quote runs
// to the closing one, or to the end.
std::string_view take_word(std::string_view& rest);

// A word without its quotes. If it has escapes, it is written at `to`, which moves on.
std::string_view unquote_word(std::string_view word, char*& to);

struct Pair {
  std::string_view name;   // empty if the word is no pair
  std::string_view value;  // with its quotes; or the whole word
};

// Takes the next word from `rest`, where a value may be in quotes.
std::optional<Pair> take_pair(std::string_view& rest);

// The length of the name, if `text` starts with a name and an equals sign; or 0.
std::size_t pair_name_size(std::string_view text);

// The value of the first pair with that name, with its quotes; or null data.
std::string_view find_value(std::string_view line, std::string_view name);

// Adds the names of a line's pairs that are not there yet, up to a limit.
void add_pair_names(std::string_view line, std::vector<std::string>& names);

// The usual names under which pairs give an entry's time, the likeliest first; and its level.
inline constexpr auto kTimeNames =
    std::to_array<std::string_view>({"time", "ts", "timestamp", "t"});
inline constexpr auto kLevelNames = std::to_array<std::string_view>({"level", "lvl", "severity"});

// The first line has several pairs, and most lines that are not indented are mostly pairs.
bool are_mostly_pairs(std::span<const std::string_view> lines);

}  // namespace rowsort::format
