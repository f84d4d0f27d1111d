// The values of GNU sort's options: counts, sizes, words that may be abbreviated, and files that
// are read before any input. Faults throw Error.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gnu/syntax/options.h"
#include "rowsort/error.h"
#include "values/cursor.h"

namespace rowsort::gnu {

// The one bad command line for which GNU sort exits with 1, not 2.
struct UnknownWord : Error {
  explicit UnknownWord(const std::string& message) : Error(Kind::kUsage, message) {}
};

// printable(), in single quotes.
std::string quote(std::string_view text);

struct Count {
  std::uint64_t value = 0;  // the greatest, if it overflows
  bool overflows = false;
};

// Takes white space, a plus sign and digits, if there are digits.
std::optional<Count> take_count(Cursor& at);

std::uint64_t parse_memory(std::string_view text);
std::uint64_t parse_threads(std::string_view text);
void check_batch_size(std::string_view text);
char parse_separator(std::string_view text);

// Throws UnknownWord unless the words that start with `text` have one letter.
char choose(std::string_view option, std::string_view text, std::span<const Choice> choices);

// The names in the file of --files0-from: at least one.
std::vector<std::string> read_file_list(const std::string& path);

// From the file of --random-source, or else from the system.
std::uint64_t read_seed(const std::optional<std::string>& path);

}  // namespace rowsort::gnu
