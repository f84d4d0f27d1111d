#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <set>
#include <vector>

#include "api/calls.h"
#include "base/text.h"
#include "cli/command_line.h"
#include "cli/texts.h"
#include "keys/let/definitions.h"
#include "keys/syntax/key_syntax.h"
#include "keys/types.h"
#include "rowsort/error.h"

namespace rowsort::cli {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// The shell passes the words as they were typed, so that nothing in them is run.
std::string with_home(const std::string& path) {
  const char* home = std::getenv("HOME");
  return home != nullptr && path.starts_with("~/") ? home + path.substr(1) : path;
}

// Only what says how to read the table: the keys are half typed.
Options reading_options(const CommandLine& line) {
  const Options& given = line.options;
  return {.delimiter = given.delimiter,
          .quote = given.quote,
          .escape = given.escape,
          .encoding = given.encoding,
          .format = given.format,
          .header_rows = line.no_header ? 0 : given.header_rows,
          .zero_terminated = given.zero_terminated,
          .pattern = given.pattern};
}

// A pipe is left alone: reading it could block the shell, and would use it up.
std::vector<std::string> header_names(const CommandLine& line) {
  for (const std::string& file : line.files) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(with_home(file), ignored)) continue;
    try {
      return api::column_names(Source::file(with_home(file)), reading_options(line));
    } catch (const Error&) {
      break;  // the sort itself will say what is wrong
    }
  }
  return {};
}

// Keys are read against the header, so other punctuation needs no quotes.
bool cannot_stand_bare(const std::string& name) {
  return name.find(',') != kNone || name.starts_with('"') || std::ranges::all_of(name, is_digit);
}

// Where the last key of a list begins. Commas in a quoted name or a type's brackets separate none.
std::size_t last_key_start(std::string_view keys) {
  std::size_t start = 0;
  bool quoted = false;
  bool typed = false;
  bool bracketed = false;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const char c = keys[i];
    if (c == '"' && keys[start] == '"') quoted = !quoted;
    if (quoted) continue;
    typed = typed || c == ':';
    bracketed = (bracketed || (typed && c == '(')) && c != ')';
    if ((c == ',' && !bracketed) || (i == start && is_blank(c))) {
      start = i + 1;
      typed = false;
    }
  }
  return start;
}

}  // namespace

std::string completions(std::string_view option, std::string_view typed,
                        std::span<const std::string> words) {
  std::string out;
  std::set<std::string> offered;
  const auto offer = [&](std::size_t at, std::string_view ending) {
    std::string whole = std::string(typed.substr(0, at)).append(ending);
    if (whole.starts_with(typed) && offered.insert(whole).second) out += whole + '\n';
  };

  const std::size_t start = last_key_start(typed);
  const CommandLine line = parse_leniently(words);
  std::vector<std::string> names = header_names(line);
  if (option != "tree")
    std::ranges::transform(line.options.let, std::back_inserter(names), keys::defined_name);
  for (const std::string& name : names) {
    // Control characters would reach the terminal as they are.
    if (name.empty() || printable(name) != name) continue;
    const bool quoted = typed.substr(start).starts_with('"') || cannot_stand_bare(name);
    offer(start, quoted ? keys::quote_name(name) : name);
  }
  if (option == "tree") {
    offer(0, "indent");
  } else if (const std::size_t colon = typed.rfind(':'); colon != kNone && colon > start) {
    for (const keys::Type* type : keys::all_types()) offer(colon + 1, type->name);
  }
  return out;
}

}  // namespace rowsort::cli
