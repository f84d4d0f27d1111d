// How severe an entry is. Every logger's names map to one scale.
#pragma once

#include <cstdint>
#include <string_view>

#include "format/log/stamps.h"

namespace rowsort::format {

// In the key grammar, over the names that level_named() returns.
inline constexpr std::string_view kLevelType =
    "order(trace,debug,info,notice,warn,error,critical,alert,fatal)";

// The scale's name for a word such as WARNING, wrn or W; or empty.
std::string_view level_named(std::string_view word);

// The same for a syslog priority.
std::string_view level_of_priority(std::uint64_t priority);

struct Level {
  std::string_view written{};  // null data if the entry has none
  std::string_view name{};

  // As a key of that type wants it: the scale's name, written at `to`, or else as it is written.
  std::string_view cell(std::string_view type, char*& to) const;
};

// Whether the word is in capitals, and names a level.
bool is_level_label(std::string_view word);

// Looks round the stamp, which lies in the first line of `entry`.
Level find_level(std::string_view entry, const LogStamp& stamp);

}  // namespace rowsort::format
