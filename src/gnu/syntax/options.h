// The one description of GNU sort's options. The parser, the help and the shell completions of GNU
// mode are all made from it.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace rowsort::gnu {

// What getopt_long() returns for the options that have no letter.
enum OptionCode {
  kBatchSize = 256,
  kCompressProgram,
  kDebug,
  kFilesFrom,
  kHelpOption,
  kParallel,
  kRandomSource,
  kSortWord,
  kVersionOption,
};

// A word, and the short option that it stands for.
struct Choice {
  std::string_view word;
  char letter;
};

struct Option {
  int code;               // its letter, or an OptionCode
  std::string_view name;  // empty if it has only a letter
  // The name of its value, if it takes one. A FILE and a DIR are completed as such.
  std::string_view value;
  std::string_view help;  // empty to keep it out of the help and the completions
  std::span<const Choice> choices{};
  bool is_value_optional = false;  // and then only the long name takes it
  std::string_view heading{};      // of the options from this one on

  [[nodiscard]] constexpr bool has_letter() const { return code < kBatchSize; }
  [[nodiscard]] constexpr bool needs_value() const { return !value.empty() && !is_value_optional; }
};

// clang-format off
inline constexpr auto kSortWords = std::to_array<Choice>({
    {"general-numeric", 'g'}, {"human-numeric", 'h'}, {"month", 'M'}, {"numeric", 'n'},
    {"random", 'R'}, {"version", 'V'}});
inline constexpr auto kCheckWords = std::to_array<Choice>({
    {"quiet", 'C'}, {"silent", 'C'}, {"diagnose-first", 'c'}});

inline constexpr auto kOptions = std::to_array<Option>({
    {'b', "ignore-leading-blanks", "", "start after any blanks", {}, false,
     "Orderings, for all keys or, as letters after a position, for one"},
    {'d', "dictionary-order", "", "look only at letters, digits and blanks"},
    {'f', "ignore-case", "", "take small letters for capitals"},
    {'i', "ignore-nonprinting", "", "look only at printable bytes"},
    {'n', "numeric-sort", "", "as decimal numbers"},
    {'g', "general-numeric-sort", "", "as floating-point numbers: 1e9, 0x1F, inf"},
    {'h', "human-numeric-sort", "", "as sizes: 900K, 2M"},
    {'M', "month-sort", "", "as months: Jan, Feb"},
    {'V', "version-sort", "", "as versions: 1.9, 1.10"},
    {'R', "random-sort", "", "at random, with equal keys together"},
    {'r', "reverse", "", "greatest first"},
    {kSortWord, "sort", "WORD", "an ordering by name", kSortWords},

    {'k', "key", "F[.C][,F[.C]]", "from byte C of field F to another, or to the end of the line",
     {}, false, "Keys"},
    {'t', "field-separator", "BYTE", "fields end at BYTE, instead of at blanks"},
    {'s', "stable", "", "leave ties in input order, instead of comparing whole lines"},
    {'u', "unique", "", "keep the first of each tie; with -c, allow no ties"},
    {kRandomSource, "random-source", "FILE", "take the seed of -R from FILE"},

    {'c', "check", "WORD", "name the first line that is out of order, and exit with 1",
     kCheckWords, true, "Instead of sorting"},
    {'C', "", "", "only exit with 1, as --check=quiet does"},
    {'m', "merge", "", "merge files that are each in order"},

    {'o', "output", "FILE", "write to FILE, which may be an input", {}, false, "Files and resources"},
    {'z', "zero-terminated", "", "lines end in NUL"},
    {kFilesFrom, "files0-from", "FILE", "take the names of the inputs from FILE, each ended by NUL"},
    {'S', "buffer-size", "SIZE", "use this much memory: 500M, 2G, 25%"},
    {'T', "temporary-directory", "DIR", "keep temporary files here"},
    {kParallel, "parallel", "N", "use at most N threads"},
    {kBatchSize, "batch-size", "N", "accepted, and not needed"},
    {kCompressProgram, "compress-program", "PROG", "accepted, and not run"},
    {kHelpOption, "help", "", "show this"},
    {kVersionOption, "version", "", "show the version"},
    {kDebug, "debug", "", ""},
    {'y', "", "SIZE", ""},
});
// clang-format on

}  // namespace rowsort::gnu
