#include "format/formats.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/fail.h"

namespace rowsort::format {

std::span<const FormatType* const> format_types() {
  static constexpr std::array kAll = {&kJsonType,   &kJsonLinesType, &kVcfType,     &kSamType,
                                      &kGffType,    &kBedType,       &kPatternType, &kMarkupType,
                                      &kLogfmtType, &kMarkdownType,  &kLogType,     &kYamlType,
                                      &kBoxedType,  &kTableType,     &kSpacedType,  &kListType};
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
    if (type->leeway == nullptr) continue;
    if (const auto leeway = type->leeway(start, first)) return *leeway;
  }
  return {};
}

}  // namespace rowsort::format
