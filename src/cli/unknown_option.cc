#include "cli/unknown_option.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "cli/option_table.h"

namespace rowsort::cli {
namespace {

struct ForeignOption {
  std::string_view letter;
  std::string_view name;
  std::string_view advice;
};

constexpr auto kForeignOptions = std::to_array<ForeignOption>({
    {"-n", "--numeric-sort",
     "Columns of numbers are found by themselves; to insist, write -k COLUMN:number. For a table "
     "with no header, use -H"},
    {"-N", "--numeric",
     "For numbers, write -k COLUMN:number; to put a2 before a10, -k COLUMN:natural"},
    {"-R", "--random-sort",
     "To reverse, use -r, or -k COLUMN- for one key. rowsort does not shuffle; shuf does"},
    {"-V", "--version-sort",
     "For versions, write -k COLUMN:version; to put a2 before a10, -k COLUMN:natural. For "
     "rowsort's own version, use --version"},
    {"-g", "--general-numeric-sort", "Write -k COLUMN:number, which reads exponents too"},
    {"-M", "--month-sort", "Write -k COLUMN:month"},
    {"-f", "", "To ignore case, use -i, or -k COLUMN:nocase for one key"},
    {"-b", "--ignore-leading-blanks", "Leave it out: blanks around a cell are always ignored"},
    {"-C", "", "Use -c, and discard standard error"},
    {"-z", "--zero-terminated", "Rows end in LF, CRLF or CR; a quoted cell may hold line ends"},
    {"", "--human-numeric-sort", "Write -k COLUMN:size"},
    {"", "--field-separator", "Use -t or --delimiter"},
    {"", "--buffer-size", "Use -S or --memory"},
    {"", "--temporary-directory", "Use -T or --temp-dir"},
    {"", "--parallel", "Use -j or --threads"},
    {"", "--columns", "Use -k or --key"},
});

// Slips tend to spare the start or the end of a word.
std::size_t shared_ends(std::string_view a, std::string_view b) {
  const auto start = std::ranges::mismatch(a, b).in1 - a.begin();
  const auto end = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return static_cast<std::size_t>(start + end);
}

std::string nearest_advice(std::string_view name) {
  const std::vector<const OptionSpec*> options = all_options();
  const auto likeness = [&](const OptionSpec* option) { return shared_ends(name, option->name); };
  const OptionSpec* nearest = std::ranges::max(options, {}, likeness);
  if (likeness(nearest) < std::max<std::size_t>(3, name.size() / 2)) return "See rowsort --help.";
  return fmt::format("Did you mean --{}?", nearest->name);
}

}  // namespace

std::string unknown_option_message(std::string_view word) {
  const bool is_long = word.starts_with("--");
  const std::string_view option = word.substr(0, is_long ? word.find('=') : 2);
  for (const ForeignOption& foreign : kForeignOptions) {
    if (option == foreign.letter || option == foreign.name) {
      return fmt::format("rowsort has no {}, though other sorters do. {}.", option, foreign.advice);
    }
  }
  return fmt::format("unknown option {}. {}", in_quotes(option),
                     is_long
                         ? nearest_advice(option.substr(2))
                         : "See rowsort --help; a file whose name starts with - goes after --.");
}

}  // namespace rowsort::cli
