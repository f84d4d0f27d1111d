#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "cli/option_table.h"
#include "cli/texts.h"
#include "gnu/syntax/options.h"
#include "keys/types.h"

namespace rowsort::cli {
namespace {

constexpr std::size_t kWidth = 80;

constexpr std::string_view kUsageLines =
    "Usage: rowsort [OPTIONS] [FILE...]\n"
    "Sort a table, a list, a log or a command's output, and change no byte of a row.\n";

// The options of the first screen, and what each does in few words.
constexpr auto kCommonOptions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"key",
     "columns to sort by, as names or positions: a,b or 2,1. Add - to go down, and :TYPE to say a "
     "type: due:date-"},
    {"reverse", "flip every key's direction"},
    {"unique", "drop repeated rows; with keys, rows whose keys tie"},
    {"limit", "keep only the first N rows"},
    {"per", "apply --limit to each group of the keys up to KEY"},
    {"since", "keep the rows from TIME on, as in '2024-03-05 08:30'"},
    {"until", "keep the rows before TIME"},
    {"output", "write FILE, all or nothing; it may be an input"},
    {"in-place", "replace each input file with its sorted rows"},
    {"no-header", "there is no header: sort the first row too"},
    {"delimiter", "the delimiter, if it is not found: a character, or tab"},
    {"explain", "only show the format, header and key types found"},
    {"memory", "the most memory to use, such as 1G; any size sorts"},
});

// `lead`, and then `text` wrapped in the space from column `indent` on. A lead that comes within
// two blanks of that has a line of its own.
std::string hanging(std::string_view lead, std::size_t indent, std::string_view text) {
  std::size_t used = indent - 1;
  std::string out = lead.size() < used ? fmt::format("{:{}}", lead, used)
                                       : fmt::format("{}\n{:{}}", lead, "", used);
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
  constexpr std::size_t kHelpColumn = 26;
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

std::string gnu_option_lines(const gnu::Option& option) {
  constexpr std::size_t kHelpColumn = 33;
  std::string lead = option.has_letter() ? fmt::format("  -{:c}", option.code) : "    ";
  if (!option.name.empty())
    lead += fmt::format("{} --{}", option.has_letter() ? ',' : ' ', option.name);
  if (option.needs_value()) lead += fmt::format("={}", option.value);
  if (option.is_value_optional) lead += fmt::format("[={}]", option.value);
  std::string help(option.help);
  for (const gnu::Choice& choice : option.choices) {
    help += &choice == option.choices.data() ? fmt::format("; {} is one of ", option.value) : ", ";
    help += choice.word;
  }
  return hanging(lead, kHelpColumn, help);
}

}  // namespace

std::string common_help() {
  constexpr std::size_t kPurposeColumn = 43;
  std::string out = fmt::format("{}Examples:\n", kUsageLines);
  for (const Example& example : examples().first(4)) {
    out += hanging(fmt::format("  {}", example.command), kPurposeColumn, example.purpose);
  }
  out += "Options:\n";
  const std::vector<const OptionSpec*> all = all_options();
  for (const auto& [name, help] : kCommonOptions) {
    out += option_lines(**std::ranges::find(all, name, &OptionSpec::name), help);
  }
  return out + "`rowsort --help-all` has every option and type; `man rowsort` says more.\n";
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

std::string gnu_help() {
  std::string out =
      "Usage: sort [OPTION]... [FILE]...\n"
      "Sorts the lines of the files, or of standard input, as GNU sort does.\n"
      "This is rowsort --gnu.\n";
  for (const gnu::Option& option : gnu::kOptions) {
    if (!option.heading.empty()) out += fmt::format("\n{}:\n", option.heading);
    if (!option.help.empty()) out += gnu_option_lines(option);
  }
  return out + "\nThe locale decides the order of text. With LC_ALL=C it is that of the bytes.\n";
}

}  // namespace rowsort::cli
