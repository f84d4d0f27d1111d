// The keys of GNU sort's command line, and their letters. Faults throw Error.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gnu/settings.h"

namespace rowsort::gnu {

// A key as it is written: -k POS1,POS2, or the obsolete +POS1 -POS2.
struct KeyDefinition {
  Position start{};
  std::optional<Position> end{};
  std::string letters{};  // of both positions
};

KeyDefinition parse_key(std::string_view text);

// What follows the plus sign. It is no key if it is malformed, since it may be a file's name.
std::optional<KeyDefinition> parse_obsolete_start(std::string_view text);
// With its minus sign.
void parse_obsolete_end(std::string_view word, KeyDefinition& key);

// Gives the global letters to the keys that have none, or makes a key for them if they need one.
std::vector<Key> resolve_keys(std::vector<KeyDefinition> definitions,
                              const std::string& global_letters);

}  // namespace rowsort::gnu
