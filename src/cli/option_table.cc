#include "cli/option_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace rowsort::cli {
namespace {

using enum Takes;

template <class Field>
Field& field_of(CommandLine& line, Field CommandLine::*field) {
  return line.*field;
}

template <class Field>
Field& field_of(CommandLine& line, Field Options::*field) {
  return line.options.*field;
}

template <auto Field>
void turn_on(CommandLine& line, const OptionValue& /*value*/) {
  field_of(line, Field) = true;
}

template <auto Field>
void set_text(CommandLine& line, const OptionValue& value) {
  field_of(line, Field) = value.text;
}

template <auto Field>
void set_count(CommandLine& line, const OptionValue& value) {
  field_of(line, Field) = value.count(0);
}

// For the fields in which 0 means that the option was not given.
template <auto Field>
void set_positive(CommandLine& line, const OptionValue& value) {
  field_of(line, Field) = static_cast<unsigned>(value.count(1, UINT32_MAX));
}

void add_keys(CommandLine& line, const OptionValue& value) {
  if (!line.options.keys.empty()) line.options.keys += ',';
  line.options.keys += value.text;
}

void add_missing(CommandLine& line, const OptionValue& value) {
  line.options.missing.emplace_back(value.text);
}

void set_memory(CommandLine& line, const OptionValue& value) { line.options.memory = value.size(); }

void ignore(CommandLine& /*line*/, const OptionValue& /*value*/) {}

// clang-format off
constexpr auto kOrder = std::to_array<OptionSpec>({
    {"key", "k", kColumns, "KEYS",
     "sort by these keys; may be repeated (default: every column, left to right)", add_keys},
    {"reverse", "r", kNothing, "", "flip every key's direction", turn_on<&Options::reverse>},
    {"ignore-case", "i", kNothing, "", "compare text keys without case",
     turn_on<&Options::ignore_case>},
    {"missing", "", kAnyText, "TEXT", "one more spelling of a missing value; may be repeated",
     add_missing},
    {"decimal", "", kText, "MARK", "the decimal mark: point or comma", set_text<&Options::decimal>,
     "point comma"},
    {"tree", "", kColumns, "HOW",
     "keep children under their parent; HOW is indent, or two columns: ID,PARENT",
     set_text<&Options::tree>},
});

constexpr auto kTable = std::to_array<OptionSpec>({
    {"delimiter", "dt", kText, "C", "one ASCII character, tab, space (runs of blanks) or none",
     set_text<&Options::delimiter>, "tab space none"},
    {"quote", "", kText, "C", "the quote character, or none", set_text<&Options::quote>, "none"},
    {"escape", "", kText, "C", "an escape character, besides doubled quotes",
     set_text<&Options::escape>},
    {"encoding", "", kText, "NAME", "UTF-8, UTF-16 or a single-byte set",
     set_text<&Options::encoding>,
     "UTF-8 UTF-16 UTF-16LE UTF-16BE windows-1250 windows-1251 windows-1252 ISO-8859-1 "
     "ISO-8859-2 ISO-8859-15 KOI8-R macintosh"},
    {"format", "", kText, "FORMAT", "table or jsonl", set_text<&Options::format>, "table jsonl"},
    {"no-header", "H", kNothing, "", "there is no header", turn_on<&CommandLine::no_header>},
    {"header-rows", "", kText, "N", "the first N rows stay on top",
     set_count<&Options::header_rows>},
    {"footer-rows", "", kText, "N", "the last N rows stay at the end",
     set_count<&Options::footer_rows>},
    {"job", "", kOptionalChoice, "NAME",
     "the input holds its own row count and keys; NAME is table, comments or cars",
     set_text<&Options::job>, "table comments cars"},
});

constexpr auto kResult = std::to_array<OptionSpec>({
    {"output", "o", kFile, "FILE",
     "write FILE, all or nothing; compressed if it ends in .gz, .zst, .xz or .bz2",
     set_text<&CommandLine::output>},
    {"in-place", "", kNothing, "", "replace the input file, all or nothing",
     turn_on<&CommandLine::in_place>},
    {"unique", "u", kNothing, "", "of rows whose keys tie, keep only the first",
     turn_on<&Options::unique>},
    {"limit", "", kText, "N", "keep only the first N rows", set_count<&Options::limit>},
    {"per", "", kText, "N", "apply --limit to each group of the first N keys",
     set_positive<&Options::per>},
    {"check", "c", kNothing, "", "only name the first row out of order, and exit 1",
     turn_on<&CommandLine::check>},
    {"explain", "", kNothing, "", "only show the format, header and key types found",
     turn_on<&CommandLine::explain>},
});

constexpr auto kRunning = std::to_array<OptionSpec>({
    {"memory", "S", kText, "SIZE",
     "the most memory to use, from 32M (default: half of what the machine allows)", set_memory},
    {"temp-dir", "T", kDirectory, "DIR", "where temporary files go (default: TMPDIR, or /tmp)",
     set_text<&Options::temp_dir>},
    {"threads", "j", kText, "N", "the most threads to use (default: one for each core)",
     set_positive<&Options::threads>},
    {"strict", "", kNothing, "", "make every warning an error", turn_on<&Options::strict>},
    {"quiet", "q", kNothing, "", "no warnings and no progress", turn_on<&CommandLine::quiet>},
    {"stable", "s", kNothing, "", "changes nothing: every sort is stable", ignore},
    {"merge", "m", kNothing, "", "changes nothing: sorted inputs are fast anyway", ignore},
    {"help", "h", kNothing, "", "show the options and some examples", turn_on<&CommandLine::help>},
    {"version", "", kNothing, "", "show the version", turn_on<&CommandLine::version>},
});
// clang-format on

constexpr auto kGroups = std::to_array<OptionGroup>({
    {"Order", kOrder},
    {"Input, where detection needs help", kTable},
    {"Result", kResult},
    {"Running", kRunning},
});

constexpr auto kExamples = std::to_array<Example>({
    {"rowsort -k 'Score-, Name+' results.csv", "Highest score first, and ties by name"},
    {"rowsort -k 'due:date(dmy), file:natural' --in-place tasks.tsv",
     "Say the types, and replace the file"},
    {"rowsort -k 'country, price-' --limit 3 --per 1 orders.csv.gz",
     "The three dearest orders of each country"},
    {"du -h | rowsort -H -k 1-", "No header: the first column, largest first"},
    {"rowsort -k user.id -S 1G events.jsonl -o sorted.jsonl.zst",
     "JSON Lines of any size, in 1 GiB of memory"},
});

}  // namespace

std::vector<std::string> OptionSpec::spellings() const {
  std::vector<std::string> all;
  for (const char letter : letters) all.push_back({'-', letter});
  all.push_back(fmt::format("--{}", name));
  return all;
}

std::string OptionSpec::synopsis() const {
  std::string names = fmt::format("{}", fmt::join(spellings(), ", "));
  if (takes == kNothing) return names;
  return needs_value() ? fmt::format("{} {}", names, placeholder)
                       : fmt::format("{}[={}]", names, placeholder);
}

std::span<const OptionGroup> option_groups() { return kGroups; }

std::vector<const OptionSpec*> all_options() {
  std::vector<const OptionSpec*> all;
  for (const OptionGroup& group : kGroups) {
    for (const OptionSpec& option : group.options) all.push_back(&option);
  }
  return all;
}

std::span<const Example> examples() { return kExamples; }

}  // namespace rowsort::cli
