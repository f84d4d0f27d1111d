// The only file that includes CLI11, which is slow to compile. It splits the words; their meaning
// comes from the option table.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/suggestion.h"
#include "base/text.h"
#include "cli/command_line.h"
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

// `word` is an option, or a cluster that starts with an unknown letter. If it is another sorter's
// option, or close to one of ours, the message gives rowsort's spelling.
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

using OnError = void (*)(const Error&);

// CLI11 takes the words last first. It would take the word after `--missing=` as the value, so the
// empty value becomes a word of its own.
std::vector<std::string> words_for_parser(std::span<const std::string> words) {
  const std::vector<const OptionSpec*> specs = all_options();
  std::vector<std::string> prepared;
  bool only_files = false;
  for (const std::string& word : words) {
    only_files = only_files || word == "--";
    prepared.push_back(word);
    if (only_files || !word.ends_with('=')) continue;
    if (std::ranges::any_of(specs, [&](const OptionSpec* spec) {
          return spec->needs_value() && word == fmt::format("--{}=", spec->name);
        })) {
      prepared.back().pop_back();
      prepared.emplace_back();
    }
  }
  std::ranges::reverse(prepared);
  return prepared;
}

// To declare every option takes as long as to sort a thousand rows.
bool may_be_given(const OptionSpec& spec, std::span<const std::string> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (word.starts_with("--")) return word.substr(2).starts_with(spec.name);
    return word.starts_with('-') && word.find_first_of(spec.letters) != std::string_view::npos;
  });
}

const CLI::Option* declare(CLI::App& app, const OptionSpec& spec) {
  const std::string names = fmt::format("{}", fmt::join(spec.spellings(), ","));
  if (spec.needs_value()) return app.add_option(names)->allow_extra_args(false)->take_all();
  return app
      .add_flag(spec.takes == Takes::kNothing ? names
                                              : fmt::format("{}{{{}}}", names, spec.implied))
      ->take_all();
}

void apply_value(const OptionSpec& spec, const std::string& text, CommandLine& line) {
  if (spec.takes == Takes::kNothing && text != "true") {
    fail(kUsage, "--{} takes no value, but was given {}.", spec.name, in_quotes(text));
  }
  if (text.empty() && spec.takes != Takes::kAnyText) {
    fail(kUsage, "--{} was given an empty value. It is written {}.", spec.name, spec.synopsis());
  }
  spec.apply(line, {spec.name, text});
}

// Files are taken from the leftovers, because CLI11 would read a positional `[a,b]` as a list.
void take_files(const std::vector<std::string>& leftovers, CommandLine& line, OnError on_error) {
  bool only_files = false;
  for (const std::string& word : leftovers) {
    if (only_files || word.size() < 2 || word.front() != '-') {
      line.files.push_back(word);
    } else if (word == "--") {
      only_files = true;
    } else {
      on_error(Error(kUsage, unknown_option_message(word)));
    }
  }
}

CommandLine parse_words(std::span<const std::string> words, OnError on_error) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::pair<const OptionSpec*, const CLI::Option*>> declared;
  for (const OptionSpec* spec : all_options()) {
    if (may_be_given(*spec, words)) declared.emplace_back(spec, declare(app, *spec));
  }
  try {
    app.parse(words_for_parser(words));
  } catch (const CLI::ArgumentMismatch&) {
    on_error(Error(kUsage, printable(words.back()) + " needs a value. See rowsort --help."));
  } catch (const CLI::ParseError& error) {
    on_error(Error(kUsage, printable(error.what())));
  }

  CommandLine line;
  take_files(app.remaining(), line, on_error);
  for (const auto& [spec, option] : declared) {
    try {
      for (const std::string& text : option->results()) apply_value(*spec, text, line);
    } catch (const Error& error) {
      on_error(error);
    }
  }
  return line;
}

}  // namespace

CommandLine parse(std::span<const std::string> words) {
  return parse_words(words, [](const Error& error) { throw error; });
}

CommandLine parse_leniently(std::span<const std::string> words) {
  return parse_words(words, [](const Error& /*error*/) {});
}

}  // namespace rowsort::cli
