#include "format/hints.h"

#include "base/fail.h"
#include "base/regex.h"
#include "base/text.h"
#include "format/formats.h"

namespace rowsort::format {
namespace {

char character(std::string_view option, std::string_view takes, std::string_view given) {
  const bool is_usable = given.size() == 1 && static_cast<unsigned char>(given[0]) < 0x80 &&
                         given[0] != '\0' && !is_line_end(given[0]);
  if (!is_usable) refuse_value(option, takes, given);
  return given[0];
}

char delimiter_of(std::string_view given) {
  if (given == "tab" || given == "\\t") return '\t';
  if (given == "space") return ' ';
  if (given == "none") return kLines.delimiter;
  return character("delimiter", "one ASCII character, tab, space or none", given);
}

void read_pattern(const Options& options, Hints& hints) {
  if (options.pattern.empty()) {
    if (hints.format == "pattern") fail(kUsage, "--format pattern needs --pattern REGEX");
    return;
  }
  if ((!hints.format.empty() && hints.format != "pattern") || hints.has_dialect()) {
    fail(kUsage, "--pattern does not combine with --format, --delimiter, --quote or --escape");
  }
  // So that it fails before any input is read.
  static_cast<void>(Regex(options.pattern, "--pattern"));
  hints.format = "pattern";
  hints.pattern = options.pattern;
}

void read_path(const Options& options, Hints& hints) {
  if (options.at.empty()) return;
  if ((!hints.format.empty() && hints.format != kJsonType.name) || hints.has_dialect() ||
      options.zero_terminated) {
    fail(kUsage,
         "--at picks a part of a JSON document, so it does not combine with another --format, or "
         "with --pattern, --delimiter, --quote, --escape or --zero-terminated");
  }
  hints.format = kJsonType.name;
  hints.at = options.at;
}

}  // namespace

Hints read_hints(const Options& options) {
  Hints hints;
  if (!options.delimiter.empty()) hints.delimiter = delimiter_of(options.delimiter);
  if (!options.quote.empty()) {
    hints.quote = options.quote == "none"
                      ? '\0'
                      : character("quote", "one ASCII character or none", options.quote);
  }
  if (!options.escape.empty()) {
    hints.escape = character("escape", "one ASCII character", options.escape);
  }
  // Doubling is always understood.
  if (hints.escape == hints.quote.value_or('"')) hints.escape = 0;
  if (hints.delimiter == '"' && !hints.quote) hints.quote = '\0';
  for (const char special : {hints.quote.value_or('\0'), hints.escape}) {
    if (special == hints.delimiter || is_blank(special)) {
      fail(kUsage, "--quote and --escape must not be blanks, or the same as --delimiter");
    }
  }

  hints.format = options.format;
  read_pattern(options, hints);
  read_path(options, hints);
  hints.zero_terminated = options.zero_terminated;
  if (hints.zero_terminated && hints.format.empty())
    hints.format = hints.delimiter ? "table" : "lines";
  if (!hints.format.empty() && !format_named(hints.format).takes_dialect && hints.has_dialect()) {
    fail(kUsage, "--delimiter, --quote and --escape do not apply to --format {}", hints.format);
  }
  hints.indented = options.tree == "indent";
  hints.header_rows = options.header_rows;
  hints.footer_rows = options.footer_rows;
  hints.zones = ZoneOptions(options.zone);
  hints.window = read_bounds(options);
  return hints;
}

}  // namespace rowsort::format
