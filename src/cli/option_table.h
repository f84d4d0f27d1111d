// The one description of the options. The parser, --help, the man page and the shell completions
// are all made from it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command_line.h"

namespace rowsort::cli {

// What the user gave an option. The conversions throw Error (kUsage).
struct OptionValue {
  std::string_view option;  // its long name, without dashes
  std::string_view text;

  [[nodiscard]] std::uint64_t count(std::uint64_t least, std::uint64_t most = UINT64_MAX) const;
  // Bytes, above 0, from "64M", "1.5GiB" or "100000000". Every unit is a power of 1024.
  [[nodiscard]] std::uint64_t size() const;
};

enum class Takes {
  kNothing,
  kOptionalChoice,  // only as --name=VALUE
  kText,            // `choices` are offered, and the library judges the value
  kAnyText,         // likewise, and it may be empty
  kColumns,         // completed from the file on the command line
  kFile,
  kDirectory,
};

struct OptionSpec {
  std::string_view name;
  std::string_view letters;
  Takes takes;
  std::string_view placeholder;
  std::string_view help;
  // Called each time that the option is given, in order.
  void (*apply)(CommandLine& line, const OptionValue& value);
  std::string_view choices{};  // separated by spaces
  // Instead of `choices`, if the library has the list. It also ends the help.
  std::vector<std::string_view> (*list_choices)() = nullptr;
  std::string_view implied{};  // the value of an optional choice that is given none

  [[nodiscard]] bool needs_value() const { return takes > Takes::kOptionalChoice; }
  [[nodiscard]] std::string full_help() const;
  // Separated by spaces.
  [[nodiscard]] std::string all_choices() const;
  // "-d", "-t", "--delimiter".
  [[nodiscard]] std::vector<std::string> spellings() const;
  // "-d, -t, --delimiter C".
  [[nodiscard]] std::string synopsis() const;
};

struct OptionGroup {
  std::string_view title;
  std::span<const OptionSpec> options;
};

struct Example {
  std::string_view command;
  std::string_view purpose;
};

std::span<const OptionGroup> option_groups();
std::vector<const OptionSpec*> all_options();
std::span<const Example> examples();

}  // namespace rowsort::cli
