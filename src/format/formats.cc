#include "format/formats.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.h"
#include "base/regex.h"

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
  static_cast<void>(
      Regex(options.pattern, "--pattern"));  // so that it fails before any input is read
  hints.format = "pattern";
  hints.pattern = options.pattern;
}

}  // namespace

std::span<const FormatType* const> format_types() {
  static constexpr std::array kAll = {&kJsonArrayType, &kJsonLinesType, &kVcfType,     &kSamType,
                                      &kGffType,       &kBedType,       &kPatternType, &kMarkupType,
                                      &kLogfmtType,    &kMarkdownType,  &kLogType,     &kYamlType,
                                      &kBoxedType,     &kTableType,     &kSpacedType,  &kListType};
  return kAll;
}

const FormatType& format_named(std::string_view name) {
  const auto type = std::ranges::find(format_types(), name, &FormatType::name);
  if (type == format_types().end()) {
    std::vector<std::string_view> names = format_names();
    const std::string_view last = names.back();
    names.pop_back();
    refuse_value("format", fmt::format("{} or {}", fmt::join(names, ", "), last), name);
  }
  return **type;
}

std::vector<std::string_view> format_names() {
  std::set<std::string_view> names;
  for (const FormatType* type : format_types()) names.insert(type->name);
  names.erase("");
  return {names.begin(), names.end()};
}

std::unique_ptr<const Format> open_format(Head head) {
  const FormatType& type = format_named(head.format);
  return type.open(std::move(head));
}

io::LineLimit::Leeway line_leeway(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (first == std::string_view::npos) return {};
  for (const FormatType* type : format_types()) {
    if (type->may_start != nullptr && type->may_start(start, first)) return type->leeway;
  }
  return {};
}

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
  hints.zero_terminated = options.zero_terminated;
  if (hints.zero_terminated && hints.format.empty())
    hints.format = hints.delimiter ? "table" : "lines";
  if (!hints.format.empty() && !format_named(hints.format).takes_dialect && hints.has_dialect()) {
    fail(kUsage, "--delimiter, --quote and --escape do not apply to --format {}", hints.format);
  }
  hints.indented = options.tree == "indent";
  hints.header_rows = options.header_rows;
  hints.footer_rows = options.footer_rows;
  return hints;
}

}  // namespace rowsort::format
