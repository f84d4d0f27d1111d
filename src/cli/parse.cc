// getopt_long() splits the words; their meaning comes from the option table.
#include <getopt.h>

#include <algorithm>
#include <map>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "cli/command_line.h"
#include "cli/option_table.h"
#include "cli/unknown_option.h"

namespace rowsort::cli {
namespace {

// The option table as getopt_long() takes it.
struct Syntax {
  std::string letters = "-:";  // files come back in their places, and it prints nothing
  std::vector<option> names;

  explicit Syntax(std::span<const OptionSpec* const> specs) {
    for (const OptionSpec* spec : specs) {
      for (const char letter : spec->letters) {
        letters += letter;
        if (spec->needs_value()) letters += ':';
      }
      // A flag's value gets through too, to be refused by name.
      const int value = spec->needs_value() ? required_argument : optional_argument;
      names.push_back({spec->name.data(), value, nullptr, 0});
    }
    names.emplace_back();
  }
};

bool is_spelled(const OptionSpec& spec, std::string_view option) {
  if (option.starts_with("--")) return option.substr(2) == spec.name;
  return spec.letters.find(option[1]) != std::string_view::npos;
}

// `value` is null if the option has none.
void apply_value(const OptionSpec& spec, const char* value, CommandLine& line) {
  const std::string_view text = value == nullptr ? "" : value;
  if (spec.takes == Takes::kNothing && !text.empty() && text != "true") {
    fail(kUsage, "--{} takes no value, but was given {}.", spec.name, in_quotes(text));
  }
  if (value != nullptr && text.empty() && spec.takes != Takes::kNothing &&
      spec.takes != Takes::kAnyText) {
    fail(kUsage, "--{} was given an empty value. It is written {}.", spec.name, spec.synopsis());
  }
  spec.apply(line, {spec.name, text.empty() ? spec.implied : text});
}

CommandLine parse_words(std::span<const std::string> words, void (*on_error)(const Error&)) {
  constexpr int kFile = 1;
  const std::vector<const OptionSpec*> specs = all_options();
  const Syntax syntax(specs);
  std::vector<char*> argv{const_cast<char*>("rowsort")};
  for (const std::string& word : words) argv.push_back(const_cast<char*>(word.c_str()));

  CommandLine line;
  std::multimap<std::ptrdiff_t, const char*> values;  // by their option's place in the table
  std::vector<std::string> unknown;
  optind = 0;  // starts afresh, from argv[1]
  for (int at = 1;; at = optind) {
    const int code = getopt_long(static_cast<int>(argv.size()), argv.data(), syntax.letters.c_str(),
                                 syntax.names.data(), nullptr);
    if (code == -1) break;
    const std::string_view word = argv[at];
    if (code == kFile) {
      line.files.emplace_back(word);
      continue;
    }
    // As it was typed, since no abbreviation counts.
    const auto letter = static_cast<char>(code == '?' || code == ':' ? optopt : code);
    const std::string option = word.starts_with("--") ? std::string(word.substr(0, word.find('=')))
                                                      : std::string{'-', letter};
    const auto spec =
        std::ranges::find_if(specs, [&](auto* each) { return is_spelled(*each, option); });
    if (spec == specs.end()) {
      unknown.push_back(option == "--" ? std::string(word) : option);
    } else if (code == ':') {
      on_error(Error(kUsage, printable(word) + " needs a value. See rowsort --help-all."));
    } else {
      values.emplace(spec - specs.begin(), optarg);
    }
  }
  if (!unknown.empty()) on_error(Error(kUsage, unknown_option_message(unknown.front())));
  line.files.insert(line.files.end(), argv.begin() + optind, argv.end());
  for (const auto& [place, value] : values) {
    try {
      apply_value(*specs[place], value, line);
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
