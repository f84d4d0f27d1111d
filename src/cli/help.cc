#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "cli/option_table.h"
#include "cli/texts.h"
#include "keys/types.h"

namespace rowsort::cli {
namespace {

constexpr std::size_t kWidth = 80;

constexpr std::string_view kUsageLines =
    "Usage: rowsort [OPTIONS] [FILE...]\n"
    "Sort a table, a list, a log or a command's output, and change no byte of a row.\n";

// The options of the first screen, and what each does in one line.
constexpr auto kCommonOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"key", "names or positions, each as COLUMN[:TYPE][+|-]"},
    {"reverse", "flip every key's direction"},
    {"numeric-sort", "as in sort, like -h, -V and -M; seldom needed"},
    {"unique", "drop repeated rows; with keys, rows whose keys tie"},
    {"limit", "keep only the first N rows"},
    {"output", "write FILE, all or nothing; it may be an input"},
    {"no-header", "there is no header"},
    {"explain", "only show the format, header and key types found"},
    {"memory", "the most memory to use; any size can be sorted"},
});

// `lead`, and then `text` wrapped in the space from column `indent` on.
std::string hanging(std::string_view lead, std::size_t indent, std::string_view text) {
  std::string out = fmt::format("{:{}}", lead, indent - 1);
  std::size_t used = out.size();
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find(' '));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (used + 1 + word.size() > kWidth) {
      used = indent - 1;
      out.append("\n").append(used, ' ');
    }
    out.append(" ").append(word);
    used += 1 + word.size();
  }
  return out + '\n';
}

std::string option_lines(const OptionSpec& option, std::string_view help) {
  constexpr std::size_t kHelpColumn = 25;
  const char* margin = option.letters.empty() ? "      " : "  ";
  return hanging(margin + option.synopsis(), kHelpColumn, help);
}

std::string options_section() {
  std::string out;
  for (const OptionGroup& group : option_groups()) {
    out += fmt::format("\n{}:\n", group.title);
    for (const OptionSpec& option : group.options) out += option_lines(option, option.full_help());
  }
  return out;
}

std::string keys_section() {
  constexpr std::size_t kTextColumn = 12;
  std::vector<std::string_view> types;
  for (const keys::Type* type : keys::all_types()) types.push_back(type->name);
  return "\nKeys, separated by commas:  COLUMN[:TYPE][+|-][ nulls first]\n" +
         hanging("  COLUMN", kTextColumn,
                 "a header name, a name in double quotes, or a position from 1") +
         hanging("  TYPE", kTextColumn,
                 fmt::format("found from the whole column if left out; one of {}. Some take an "
                             "argument: date(dmy), locale(de), order(low,high)",
                             fmt::join(types, ", "))) +
         hanging("  + -", kTextColumn,
                 "ascending or descending. Either way, cells that do not fit the type follow those "
                 "that do, and missing cells come last");
}

std::string examples_section(std::span<const Example> chosen) {
  std::string out = "\nExamples:\n";
  for (const Example& example : chosen) {
    out += fmt::format("  {}\n      {}.\n", example.command, example.purpose);
  }
  return out;
}

}  // namespace

std::string common_help() {
  constexpr std::size_t kPurposeColumn = 43;
  std::string out = fmt::format("{}Examples:\n", kUsageLines);
  for (const Example& example : examples().first(3)) {
    out += hanging(fmt::format("  {}", example.command), kPurposeColumn, example.purpose);
  }
  out += "Options:\n";
  std::vector<const OptionSpec*> others = all_options();
  for (const auto& [name, help] : kCommonOptions) {
    const auto option = std::ranges::find(others, name, &OptionSpec::name);
    out += option_lines(**option, help);
    others.erase(option);
  }
  std::vector<std::string_view> names;
  names.reserve(others.size());
  for (const OptionSpec* option : others) names.push_back(option->name);
  return out + hanging("Also:", 7, fmt::format("--{}", fmt::join(names, " --"))) +
         "`rowsort --help-all` explains these, keys and types; `man rowsort` says more.\n";
}

std::string full_help() {
  return fmt::format(
      "{}Several files are one table. No file, or -, is standard input.\n{}{}{}\n"
      "Exit status: 0 on success, 1 for disorder under --check, 2 for an error.\n"
      "For more, see `man rowsort`.\n",
      kUsageLines, options_section(), keys_section(), examples_section(examples()));
}

std::string short_help() {
  return fmt::format("{}{}\nName a file, or pipe a table in. `rowsort --help` lists the options.\n",
                     kUsageLines, examples_section(examples().first(2)));
}

}  // namespace rowsort::cli
