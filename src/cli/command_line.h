// From the command's arguments to a checked request.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rowsort/options.h"

namespace rowsort::cli {

// What the user asked for: the library's options, and those that only the command knows.
struct CommandLine {
  Options options;
  std::vector<std::string> files;  // "-" is standard input
  std::string output;              // empty or "-" for standard output
  bool in_place = false;
  bool each = false;
  bool no_header = false;
  bool check = false;
  bool explain = false;
  bool quiet = false;
  bool help = false;
  bool help_all = false;
  bool version = false;
};

// `words` are the arguments after the program's name. Throws Error (kUsage) for the first that is
// wrong by itself; combinations are for validate().
CommandLine parse(std::span<const std::string> words);

// For a line that is still being typed: passes over what is wrong.
CommandLine parse_leniently(std::span<const std::string> words);

// Refuses options that cannot work together, then spells out what is implied: afterwards there is
// at least one file, `output` is empty for standard output, and `in_place` has set `each`.
void validate(CommandLine& line);

}  // namespace rowsort::cli
