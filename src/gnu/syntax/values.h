// The values of GNU sort's options: counts, sizes, words that may be abbreviated, keys, and files
// that are read before any input. Faults throw Error.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gnu/settings.h"
#include "rowsort/error.h"

namespace rowsort::gnu {

// The one bad command line for which GNU sort exits with 1, not 2.
struct UnknownWord : Error {
  explicit UnknownWord(const std::string& message) : Error(Kind::kUsage, message) {}
};

// printable(), in single quotes.
std::string quote(std::string_view text);

std::uint64_t parse_memory(std::string_view text);
std::uint64_t parse_threads(std::string_view text);
void check_batch_size(std::string_view text);
char parse_separator(std::string_view text);

// A word, and the short option that it stands for.
struct Choice {
  std::string_view word;
  char letter;
};

// Throws UnknownWord unless the words that start with `text` have one letter.
char choose(std::string_view option, std::string_view text, std::initializer_list<Choice> choices);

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

// The names in the file of --files0-from: at least one.
std::vector<std::string> read_file_list(const std::string& path);

// From the file of --random-source, or else from the system.
std::uint64_t read_seed(const std::optional<std::string>& path);

}  // namespace rowsort::gnu
