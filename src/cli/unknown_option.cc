#include "cli/unknown_option.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/suggestion.h"
#include "base/text.h"
#include "cli/option_table.h"
#include "format/formats.h"
#include "gnu/syntax/command_line.h"
#include "keys/types.h"

namespace rowsort::cli {
namespace {

struct ForeignOptions {
  std::string_view spellings;  // separated by spaces
  std::string_view advice;
};

// clang-format off
constexpr auto kForeignOptions = std::to_array<ForeignOptions>({
    {"--by --sort --sort-by --sort-key --sort-column --order --order-by --column --col --field --select --on",
     "To name the columns to sort by, use -k, as in -k 'Score-, Name'"},
    {"--top --head --first --take --max-rows --nrows --largest --nlargest",
     "Use --limit N to keep the first N rows, and -k COLUMN- to put the largest first"},
    {"--tail --last --bottom", "Use -r --limit N, which gives the last N rows, in reverse"},
    {"--desc --descending --decreasing --invert",
     "Use -k COLUMN- for one key, or -r to flip them all"},
    {"--asc --ascending --increasing --no-reverse",
     "Leave it out: a key is ascending unless it ends in -"},
    {"--group --group-by --partition-by",
     "Use --per, as in -k 'country, price-' --limit 3 --per country; or --count to count each key's rows"},
    {"--distinct --dedup --dedupe --deduplicate --uniq --drop-duplicates --no-duplicates", "Use -u or --unique"},
    {"--nulls-first --nulls-last --na-position",
     "Missing cells come last, unless a key says otherwise, as in -k 'price nulls first'"},
    {"--na --na-value --null-value", "Use --missing TEXT"},
    {"-N --numeric --natural --natural-sort",
     "Leave it out: numbers are found by themselves, and a2 comes before a10"},
    {"--general-numeric-sort", "Use -g"},
    {"--case-insensitive --nocase --fold-case", "Use -i or --ignore-case"},
    {"--locale --lang --language --collation", "Use --collate, as in --collate 'locale(sv)'"},
    {"-R --random-sort",
     "To reverse, use -r, or -k COLUMN- for one key. For a random order, use --shuffle"},
    {"--random --rand --randomize --seed --sample", "Use --shuffle or --shuffle=SEED, with --limit N for a sample"},
    {"-b --ignore-leading-blanks --trim", "Leave it out: blanks around a cell are always ignored"},
    {"-C", "Use -c, and discard standard error"},
    {"--sep --separator --delim --field-separator --fs --ifs", "Use -d, -t or --delimiter"},
    {"--csv --icsv", "Leave it out: the format is found by itself, and kept. To insist, use -d ,"},
    {"--tsv --itsv --tab", "Leave it out: the format is found by itself, and kept. To insist, use -d tab"},
    {"--header --has-header --with-header --keep-header --skip --skip-rows --skip-lines",
     "The header is found by itself, and stays on top. To insist, use --header-rows 1"},
    {"--no-headers --no-header-row --headerless --implicit-csv-header", "Use -H or --no-header"},
    {"--inplace --overwrite --write", "Use --in-place"},
    {"--out --outfile --out-file --output-file", "Use -o or --output"},
    {"--in --input --input-file --file", "Leave it out, and give the file's name alone"},
    {"--filename", "Use --with-filename to start each line with its input's name"},
    {"--tz --timezone --utc", "Use --zone, as in --zone UTC or --zone Europe/Berlin"},
    {"--from --after --start", "Use --since TIME to keep the rows from a time on"},
    {"--to --before --end", "Use --until TIME to keep the rows before a time"},
    {"--dry-run --verbose", "Use --explain to see the format, header and key types found"},
    {"--buffer-size --max-memory --memory-limit", "Use -S or --memory"},
    {"--temporary-directory --tmp-dir", "Use -T or --temp-dir"},
    {"--parallel --jobs --cpus --num-cpus --workers", "Use -j or --threads"},
});
// clang-format on

// So that --sort-by, --sortBy and --sort_by are one, and so are --column and --columns.
std::string stem_of(std::string_view option) {
  std::string stem(option);
  if (!option.starts_with("--")) return stem;
  std::erase_if(stem, is_name_filler);
  std::ranges::transform(stem, stem.begin(), to_lower);
  if (stem.size() > 3 && stem.ends_with('s')) stem.pop_back();
  return stem;
}

std::string foreign_advice(std::string_view option) {
  const std::string stem = stem_of(option);
  std::vector<std::string_view> spellings;
  for (const ForeignOptions& foreign : kForeignOptions) {
    split_at_blanks(foreign.spellings, spellings);
    if (std::ranges::count(spellings, stem, stem_of) > 0) return std::string(foreign.advice);
  }
  if (!option.starts_with("--")) return "";
  const std::string_view name = option.substr(2);
  if (std::ranges::count(format::format_names(), name) > 0) {
    return fmt::format("The format is found by itself, and kept. To insist, use --format {}", name);
  }
  if (const keys::Type* type = keys::find_type(name)) {
    return fmt::format("A type follows its column, as in -k COLUMN:{}", type->name);
  }
  return "";
}

// Short words are often two edits apart, or differ in their first letter, and mean unlike things:
// --range is not --rank, nor --free --tree.
std::string nearest_advice(std::string_view name) {
  std::vector<std::string> names;
  for (const OptionSpec* option : all_options()) {
    if (equal_without_case(option->name.substr(0, 1), name.substr(0, 1)))
      names.emplace_back(option->name);
  }
  const std::vector<std::string_view> nearest = nearest_names(name, names, name.size() < 8 ? 1 : 2);
  if (nearest.empty()) return "See rowsort --help-all.";
  return fmt::format("Did you mean --{}?", fmt::join(nearest, " or --"));
}

}  // namespace

std::string unknown_option_message(std::string_view option) {
  const std::string_view gnu_mode =
      gnu::is_option(option) ? " For GNU sort's options, start with rowsort --gnu." : "";
  if (const std::string advice = foreign_advice(option); !advice.empty()) {
    return fmt::format("rowsort has no {}. {}.{}", printable(option), advice, gnu_mode);
  }
  if (!gnu_mode.empty()) return fmt::format("rowsort has no {}.{}", option, gnu_mode);
  return fmt::format("unknown option {}. {}", in_quotes(option),
                     option.starts_with("--")
                         ? nearest_advice(option.substr(2))
                         : "See rowsort --help; a file whose name starts with - goes after --.");
}

}  // namespace rowsort::cli
