#include "cli/option_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "format/formats.h"

namespace rowsort::cli {
namespace {

// The power of two that a unit stands for.
std::optional<int> unit_exponent(std::string_view unit) {
  if (unit.empty() || equal_without_case(unit, "b")) return 0;
  const std::size_t prefix = std::string_view("kmgtp").find(to_lower(unit.front()));
  const std::string_view rest = unit.substr(1);
  const bool ends_well =
      rest.empty() || equal_without_case(rest, "b") || equal_without_case(rest, "ib");
  if (prefix == std::string_view::npos || !ends_well) return std::nullopt;
  return 10 * (static_cast<int>(prefix) + 1);
}

using enum Takes;

template <class Field>
Field& field_of(CommandLine& line, Field CommandLine::* field) {
  return line.*field;
}

template <class Field>
Field& field_of(CommandLine& line, Field Options::* field) {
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

// For an option that people repeat, expecting both to hold.
template <auto Field>
void set_once(CommandLine& line, const OptionValue& value) {
  if (!field_of(line, Field).empty()) {
    fail(kUsage, "--{} can be given only once. Run rowsort again for {}.", value.option,
         in_quotes(value.text));
  }
  field_of(line, Field) = value.text;
}

template <auto Field>
void add_text(CommandLine& line, const OptionValue& value) {
  field_of(line, Field).emplace_back(value.text);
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

void refuse_late_gnu(CommandLine& /*line*/, const OptionValue& /*value*/) {
  fail(kUsage, "--gnu must come first, since it changes what the other options mean.");
}

void add_keys(CommandLine& line, const OptionValue& value) {
  if (!line.options.keys.empty()) line.options.keys += ", ";  // apart, unlike the halves of 2,3n
  line.options.keys += value.text;
}

void set_memory(CommandLine& line, const OptionValue& value) { line.options.memory = value.size(); }

void set_per(CommandLine& line, const OptionValue& value) {
  const bool is_count = is_digits(value.text);
  line.options.per = is_count ? value.count(1, UINT32_MAX) : 0;
  line.options.per_key = is_count ? "" : value.text;
}

void set_split_rows(CommandLine& line, const OptionValue& value) {
  line.options.split_rows = value.count(1);
}

void set_shuffle(CommandLine& line, const OptionValue& value) {
  line.options.shuffle = true;
  line.options.seed = value.text == "random" ? std::nullopt : std::optional(value.count(0));
}

template <const std::string_view& Type>
void set_key_type(CommandLine& line, const OptionValue& /*value*/) {
  if (!line.options.key_type.empty() && line.options.key_type != Type) {
    fail(kUsage, "-n, -h, -V and -M cannot be combined. Give each key its own, as in -k 2n -k 3V.");
  }
  line.options.key_type = Type;
}

constexpr std::string_view kNumber = "number";
constexpr std::string_view kSize = "size";
constexpr std::string_view kVersion = "version";
constexpr std::string_view kMonth = "month";

void ignore(CommandLine& /*line*/, const OptionValue& /*value*/) {}

// clang-format off
constexpr auto kOrder = std::to_array<OptionSpec>({
    {"key", "k", kColumns, "KEYS",
     "sort by these keys; may be repeated (default: every column, left to right)", add_keys},
    {"let", "", kText, "NAME=EXPR",
     "compute a column for keys to name, such as total=price*qty; may be repeated",
     add_text<&Options::let>},
    {"reverse", "r", kNothing, "", "flip every key's direction", turn_on<&Options::reverse>},
    {"ignore-case", "if", kNothing, "", "compare text keys without case",
     turn_on<&Options::ignore_case>},
    {"collate", "", kText, "TYPE",
     "the type of inferred text: alpha, text (code points), nocase, natural or locale(TAG)",
     set_text<&Options::collate>, "alpha text nocase natural locale"},
    {"missing", "", kAnyText, "TEXT", "one more spelling of a missing value; may be repeated",
     add_text<&Options::missing>},
    {"decimal", "", kText, "MARK", "the decimal mark: point or comma", set_text<&Options::decimal>,
     "point comma"},
    {"tree", "", kColumns, "HOW",
     "keep children under their parent; HOW is indent, or two columns: ID,PARENT",
     set_text<&Options::tree>},
    {"shuffle", "", kOptionalChoice, "SEED",
     "a random order, after the keys if there are any; one SEED, a number, gives one order",
     set_shuffle, "", nullptr, "random"},
});

constexpr auto kKeyTypes = std::to_array<OptionSpec>({
    {"numeric-sort", "ng", kNothing, "", "as numbers", set_key_type<kNumber>},
    {"human-numeric-sort", "h", kNothing, "", "as sizes, such as 1.5G; with nothing to read, -h is --help",
     set_key_type<kSize>},
    {"version-sort", "V", kNothing, "", "as versions", set_key_type<kVersion>},
    {"month-sort", "M", kNothing, "", "as months", set_key_type<kMonth>},
});

constexpr auto kTable = std::to_array<OptionSpec>({
    {"delimiter", "dt", kText, "C", "one ASCII character, tab, space (runs of blanks) or none",
     set_text<&Options::delimiter>, "tab space none"},
    {"quote", "", kText, "C", "the quote character, or none", set_text<&Options::quote>, "none"},
    {"escape", "", kText, "C", "an escape character, besides doubled quotes",
     set_text<&Options::escape>},
    {"encoding", "", kText, "NAME", "such as UTF-16, windows-1252 or Shift_JIS",
     set_text<&Options::encoding>,
     "UTF-8 UTF-16 UTF-16LE UTF-16BE windows-1250 windows-1251 windows-1252 ISO-8859-1 "
     "ISO-8859-2 ISO-8859-15 KOI8-R macintosh Shift_JIS EUC-JP EUC-KR GB18030 Big5"},
    {"format", "", kText, "FORMAT", "how the input is written; one of", set_text<&Options::format>, "",
     format::format_names},
    {"at", "", kText, "PATH", "the array or object to sort in a JSON document, such as data.items",
     set_once<&Options::at>},
    {"pattern", "", kText, "REGEX", "each line that matches starts a row; the groups are its columns",
     set_text<&Options::pattern>},
    {"zero-terminated", "z", kNothing, "", "rows end with NUL; with no delimiter, each is one cell",
     turn_on<&Options::zero_terminated>},
    {"no-header", "H", kNothing, "", "there is no header", turn_on<&CommandLine::no_header>},
    {"header-rows", "", kText, "N", "the first N rows stay on top",
     set_count<&Options::header_rows>},
    {"footer-rows", "", kText, "N", "the last N rows stay at the end",
     set_count<&Options::footer_rows>},
    {"job", "", kOptionalChoice, "NAME",
     "for programming exercises, whose input gives its own row count and keys; NAME is table, "
     "comments or cars",
     set_text<&Options::job>, "table comments cars", nullptr, "auto"},
});

constexpr auto kTimeline = std::to_array<OptionSpec>({
    {"since", "", kText, "TIME", "keep the rows from TIME on, by the first key that is a date",
     set_text<&Options::since>},
    {"until", "", kText, "TIME", "keep the rows before TIME", set_text<&Options::until>},
    {"zone", "", kText, "[FILE=]ZONE",
     "the zone of times that state none, such as +01:00 or Europe/Berlin; FILE may be a glob; "
     "may be repeated",
     add_text<&Options::zone>},
    {"with-filename", "", kNothing, "", "start every line with its input's name and a colon",
     turn_on<&Options::with_filename>},
});

constexpr auto kResult = std::to_array<OptionSpec>({
    {"output", "o", kFile, "FILE",
     "write FILE, all or nothing; compressed if it ends in .gz, .bgz, .zst, .xz or .bz2",
     set_text<&CommandLine::output>},
    {"in-place", "", kNothing, "", "replace each input file that is out of order, all or nothing",
     turn_on<&CommandLine::in_place>},
    {"each", "", kNothing, "", "with --check or --in-place: take each file alone, and go on after a failure",
     turn_on<&CommandLine::each>},
    {"split-by", "", kColumns, "COLUMN",
     "-o is a new folder, with a file for each distinct cell of COLUMN", set_once<&Options::split_by>},
    {"split-rows", "", kText, "N", "-o is a new folder, with a file for every N rows", set_split_rows},
    {"unique", "u", kNothing, "", "drop repeated rows; with keys, rows whose keys tie",
     turn_on<&Options::unique>},
    {"limit", "", kText, "N", "keep only the first N rows", set_count<&Options::limit>},
    {"with-ties", "", kNothing, "", "--limit also keeps the rows that tie with its last",
     turn_on<&Options::with_ties>},
    {"per", "", kColumns, "KEY",
     "apply --limit and --rank to each group of the keys up to KEY; a number counts keys", set_per},
    {"ties-on", "", kColumns, "KEY", "rows tie on the keys up to KEY; later keys only order them",
     set_text<&Options::ties_on>},
    {"rank", "", kOptionalChoice, "NAME", "add a last column, rank: 1, 2, 2, 4",
     set_text<&Options::rank>, "", nullptr, "rank"},
    {"dense-rank", "", kOptionalChoice, "NAME", "as --rank, but with no gaps: 1, 2, 2, 3",
     set_text<&Options::dense_rank>, "", nullptr, "rank"},
    {"count", "", kOptionalChoice, "NAME", "as -u, and add a last column, count, of the equal rows",
     set_text<&Options::count>, "", nullptr, "count"},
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
    {"presorted", "", kNothing, "",
     "each input is in order: merge them as they arrive, with no temporary file",
     turn_on<&Options::presorted>},
    {"stable", "s", kNothing, "", "changes nothing: every sort is stable", ignore},
    {"merge", "m", kNothing, "", "changes nothing: see --presorted", ignore},
    {"gnu", "", kNothing, "", "as the first word: be GNU sort, with its options and its order",
     refuse_late_gnu},
    {"help", "", kNothing, "", "show the common options", turn_on<&CommandLine::help>},
    {"help-all", "", kNothing, "", "show every option, the keys and more examples",
     turn_on<&CommandLine::help_all>},
    {"version", "", kNothing, "", "show the version", turn_on<&CommandLine::version>},
});
// clang-format on

constexpr auto kGroups = std::to_array<OptionGroup>({
    {"Order", kOrder},
    {"As in sort, to read the keys that have no type, or else the first column", kKeyTypes},
    {"Input, where detection needs help", kTable},
    {"Logs and times", kTimeline},
    {"Result", kResult},
    {"Running", kRunning},
});

constexpr auto kExamples = std::to_array<Example>({
    {"rowsort -k 'Score-, Name+' results.csv", "Highest score first, and ties by name"},
    {"rowsort app.log worker.log.gz", "Two logs as one timeline"},
    {"docker images | rowsort -k SIZE-", "A command's output, largest first"},
    {"rowsort -k 'country, price-' --limit 3 --per country orders.csv.gz",
     "The 3 dearest orders of each country"},
    {"rowsort --since '2024-03-05 08:30' --zone Europe/Berlin logs/",
     "A folder of logs, from a local time on"},
    {"rowsort -k 'due:date(dmy), file:natural' --in-place tasks.tsv",
     "Say the types, and replace the file"},
    {"rowsort --let 'total=price*qty' -k total- --rank sales.csv", "Rank by a computed value"},
    {"rowsort -k user.id -S 1G events.jsonl -o sorted.jsonl.zst",
     "JSON Lines of any size, in 1 GiB of memory"},
});

}  // namespace

std::uint64_t OptionValue::count(std::uint64_t least, std::uint64_t most) const {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::result_out_of_range || number > most) {
    fail(kUsage, "--{} {}: the most is {}.", option, in_quotes(text), with_commas(most));
  }
  if (error != std::errc() || end != text.data() + text.size() || number < least) {
    fail(kUsage, "--{} {}: give a whole number, {} or more.", option, in_quotes(text), least);
  }
  return number;
}

std::uint64_t OptionValue::size() const {
  const char* end = text.data() + text.size();
  double number = 0;
  const char* unit = std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr;
  const std::optional<int> exponent = unit_exponent(trim({unit, end}));
  const double bytes = exponent ? std::ldexp(number, *exponent) : 0;
  if (std::isnan(bytes) || bytes < 1 || bytes >= 0x1p63) {
    fail(kUsage, "--{} {}: give a size such as 512M or 4G; the least is 32M.", option,
         in_quotes(text));
  }
  return static_cast<std::uint64_t>(bytes);
}

std::string OptionSpec::full_help() const {
  if (list_choices == nullptr) return std::string(help);
  return fmt::format("{} {}", help, fmt::join(list_choices(), ", "));
}

std::string OptionSpec::all_choices() const {
  if (list_choices == nullptr) return std::string(choices);
  return fmt::format("{}", fmt::join(list_choices(), " "));
}

std::vector<std::string> OptionSpec::spellings() const {
  std::vector<std::string> all;
  for (const char letter : letters) all.push_back({'-', letter});
  if (!name.empty()) all.push_back(fmt::format("--{}", name));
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
