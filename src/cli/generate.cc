// A build tool: `generate TEMPLATE OUTPUT` fills the @FIELDS@ of the man page or of a shell's
// completion from the option tables.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>

#include "cli/option_table.h"
#include "gnu/syntax/options.h"

namespace rowsort::cli {
namespace {

std::string replaced(std::string_view original, std::string_view from, std::string_view to) {
  std::string text(original);
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <std::string (*Line)(const OptionSpec&)>
std::string for_each_option() {
  std::string out;
  for (const OptionSpec* option : all_options()) out += Line(*option);
  return out;
}

Takes takes_of(const gnu::Option& option) {
  if (option.value.empty()) return Takes::kNothing;
  if (option.is_value_optional) return Takes::kOptionalChoice;
  if (option.value == "FILE") return Takes::kFile;
  return option.value == "DIR" ? Takes::kDirectory : Takes::kText;
}

template <std::string (*Line)(const OptionSpec&)>
std::string for_each_gnu_option() {
  std::string out;
  for (const gnu::Option& option : gnu::kOptions) {
    if (option.help.empty()) continue;
    const std::string letter(option.has_letter() ? 1 : 0, static_cast<char>(option.code));
    std::string choices;
    for (const gnu::Choice& choice : option.choices) {
      choices.append(choices.empty() ? "" : " ").append(choice.word);
    }
    OptionSpec spec{option.name, letter,  takes_of(option), option.value,
                    option.help, nullptr, choices};
    if (option.is_value_optional) {
      out += Line({"", letter, Takes::kNothing, "", option.help, nullptr});
      spec.letters = "";
    }
    out += Line(spec);
  }
  return out;
}

// The first clause of the help is all that a menu has room for.
std::string_view summary(const OptionSpec& option) {
  return option.help.substr(0, std::min(option.help.find(';'), option.help.find(" (")));
}

// Single quotes close and reopen alike in all three shells.
std::string shell_quoted(std::string_view text) { return "'" + replaced(text, "'", "'\\''") + "'"; }

std::string roff(std::string_view text) {
  return replaced(replaced(text, "-", "\\-"), "'", "\\(aq");
}

std::string man_options() {
  std::string out;
  for (const OptionGroup& group : option_groups()) {
    out += fmt::format(".SS {}\n", group.title);
    for (const OptionSpec& option : group.options) {
      out +=
          fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option.synopsis()), roff(option.full_help()));
    }
  }
  return out;
}

std::string man_examples() {
  std::string out;
  for (const Example& example : examples()) {
    out += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(example.command), roff(example.purpose));
  }
  return out;
}

// How each shell completes what follows an option.
struct Completers {
  std::string bash;
  std::string zsh;
  std::string fish;
};

Completers completers_of(const OptionSpec& option) {
  const std::string name(option.name);
  const std::string choices = option.all_choices();
  const std::string menu = choices.empty() ? " " : "(" + choices + ")";
  switch (option.takes) {
    case Takes::kNothing:
      return {"nothing", "", ""};
    case Takes::kOptionalChoice:
      return {"optional " + choices, menu, " -f -a " + shell_quoted(choices)};
    case Takes::kColumns:
      return {"columns " + name, "{_rowsort_columns " + name + "}",
              " -x -k -a '(__rowsort_columns " + name + ")'"};
    case Takes::kFile:
      return {"file", "_files", " -r -F"};
    case Takes::kDirectory:
      return {"directory", "_files -/", " -x -a '(__fish_complete_directories)'"};
    default:
      return {"value " + choices, menu, " -x -a " + shell_quoted(choices)};
  }
}

// An entry of an associative array for each spelling.
std::string bash_entries(const OptionSpec& option) {
  std::string out;
  for (const std::string& spelling : option.spellings()) {
    out += fmt::format("    [{}]={}\n", spelling, shell_quoted(completers_of(option).bash));
  }
  return out;
}

std::string zsh_specs(const OptionSpec& option) {
  std::string out;
  for (const std::string& spelling : option.spellings()) {
    std::string joint;
    std::string value;
    if (option.needs_value()) joint = spelling.starts_with("--") ? "=" : "+";
    if (option.takes == Takes::kOptionalChoice) joint = "=-";
    if (option.takes != Takes::kNothing) {
      value = fmt::format("{}{}:{}", option.needs_value() ? ":" : "::", option.placeholder,
                          completers_of(option).zsh);
    }
    out += fmt::format("  {}\n", shell_quoted(fmt::format("*{}{}[{}]{}", spelling, joint,
                                                          summary(option), value)));
  }
  return out;
}

std::string fish_command(const OptionSpec& option, std::string_view condition) {
  std::string names;
  for (const char letter : option.letters) names += fmt::format(" -s {}", letter);
  if (!option.name.empty()) names += fmt::format(" -l {}", option.name);
  return fmt::format("complete -c rowsort -n {}{}{} -d {}\n", shell_quoted(condition), names,
                     completers_of(option).fish, shell_quoted(summary(option)));
}

std::string fish_own_command(const OptionSpec& option) {
  return fish_command(option,
                      option.name == "gnu" ? "__rowsort_at_first_word" : "not __rowsort_is_gnu");
}

std::string fish_gnu_command(const OptionSpec& option) {
  return fish_command(option, "__rowsort_is_gnu");
}

std::string filled(std::string text) {
  const std::array<std::pair<std::string_view, std::string>, 9> fields{{
      {"@VERSION@", ROWSORT_VERSION},
      {"@MAN_OPTIONS@\n", man_options()},
      {"@MAN_EXAMPLES@\n", man_examples()},
      {"@BASH_OPTIONS@\n", for_each_option<bash_entries>()},
      {"@ZSH_OPTIONS@\n", for_each_option<zsh_specs>()},
      {"@FISH_OPTIONS@\n", for_each_option<fish_own_command>()},
      {"@BASH_GNU_OPTIONS@\n", for_each_gnu_option<bash_entries>()},
      {"@ZSH_GNU_OPTIONS@\n", for_each_gnu_option<zsh_specs>()},
      {"@FISH_GNU_OPTIONS@\n", for_each_gnu_option<fish_gnu_command>()},
  }};
  for (const auto& [field, content] : fields) text = replaced(text, field, content);
  return text;
}

bool generate(const char* from, const char* to) {
  std::ifstream in(from);
  std::ofstream out(to);
  out << filled({std::istreambuf_iterator<char>(in), {}}) << std::flush;
  return in && out;
}

}  // namespace
}  // namespace rowsort::cli

int main(int argc, char** argv) {
  if (argc == 3 && rowsort::cli::generate(argv[1], argv[2])) return 0;
  std::fputs("usage: generate TEMPLATE OUTPUT, with a readable TEMPLATE and a writable OUTPUT\n",
             stderr);
  return 1;
}
