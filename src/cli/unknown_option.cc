#include "cli/unknown_option.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/suggestion.h"
#include "base/text.h"
#include "cli/option_table.h"
#include "gnu/syntax/command_line.h"

namespace rowsort::cli {
namespace {

struct ForeignOption {
  std::string_view letter;
  std::string_view name;
  std::string_view advice;
};

constexpr auto kForeignOptions = std::to_array<ForeignOption>({
    {"-N", "--numeric", "Leave it out: numbers are found by themselves, and a2 comes before a10"},
    {"-R", "--random-sort",
     "To reverse, use -r, or -k COLUMN- for one key. For a random order, use --shuffle"},
    {"", "--general-numeric-sort", "Use -g"},
    {"-b", "--ignore-leading-blanks", "Leave it out: blanks around a cell are always ignored"},
    {"-C", "", "Use -c, and discard standard error"},
    {"", "--field-separator", "Use -t or --delimiter"},
    {"", "--buffer-size", "Use -S or --memory"},
    {"", "--temporary-directory", "Use -T or --temp-dir"},
    {"", "--parallel", "Use -j or --threads"},
    {"", "--columns", "Use -k or --key"},
});

std::string nearest_advice(std::string_view name) {
  std::vector<std::string> names;
  for (const OptionSpec* option : all_options()) names.emplace_back(option->name);
  const std::vector<std::string_view> nearest = nearest_names(name, names);
  if (nearest.empty()) return "See rowsort --help.";
  return fmt::format("Did you mean --{}?", fmt::join(nearest, " or --"));
}

}  // namespace

std::string unknown_option_message(std::string_view word) {
  const bool is_long = word.starts_with("--");
  const std::string_view option = word.substr(0, is_long ? word.find('=') : 2);
  const std::string_view gnu_mode =
      gnu::is_option(option) ? " For GNU sort's options, start with rowsort --gnu." : "";
  for (const ForeignOption& foreign : kForeignOptions) {
    if (option == foreign.letter || option == foreign.name) {
      return fmt::format("rowsort has no {}, though other sorters do. {}.{}", option,
                         foreign.advice, gnu_mode);
    }
  }
  if (!gnu_mode.empty()) return fmt::format("rowsort has no {}.{}", option, gnu_mode);
  return fmt::format("unknown option {}. {}", in_quotes(option),
                     is_long
                         ? nearest_advice(option.substr(2))
                         : "See rowsort --help; a file whose name starts with - goes after --.");
}

}  // namespace rowsort::cli
