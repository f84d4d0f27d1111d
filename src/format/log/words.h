// The words of a log's line, and those that are name=value pairs.
#pragma once

#include <algorithm>
#include <string_view>

#include "base/text.h"
#include "values/cursor.h"

namespace rowsort::format {

constexpr bool is_upper_case(std::string_view text) { return std::ranges::none_of(text, is_small); }

// Takes the next word from `rest`, or returns null data. A word that opens with a double quote runs
// to the closing one, or to the end.
std::string_view take_word(std::string_view& rest);

// A word without its quotes. If it has escapes, it is written at `to`, which moves on.
std::string_view unquote_word(std::string_view word, char*& to);

struct Pair {
  std::string_view name;   // empty if the word is no pair
  std::string_view value;  // with its quotes; or the whole word
};

// Takes the next word from `rest`, where a value may be in quotes. The value has null data at the
// end.
Pair take_pair(std::string_view& rest);

// The length of the name, if `text` starts with a name and an equals sign; or 0.
std::size_t pair_name_size(std::string_view text);

// The value of the first pair with that name, with its quotes; or null data.
std::string_view find_value(std::string_view line, std::string_view name);

// The names under which pairs give an entry's time, the likeliest first.
inline constexpr std::string_view kTimeNames[] = {"time", "ts", "timestamp", "t"};

inline bool is_time_name(std::string_view name) {
  return std::ranges::find(kTimeNames, name) != std::end(kTimeNames);
}

}  // namespace rowsort::format
