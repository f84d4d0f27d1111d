#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "base/text.h"
#include "cli/texts.h"

namespace rowsort::cli {
namespace {

struct Heading {
  std::string_view text;
  bool is_number = false;
};

constexpr auto kKeyHeadings = std::to_array<Heading>({
    {"key"},
    {"type"},
    {"order"},
    {"values", true},
    {"misfits", true},
    {"missing", true},
    {"runner-up"},
});
constexpr auto kInputHeadings = std::to_array<Heading>({
    {"input"},
    {"format"},
    {"stamp"},
    {"zone"},
    {"first (UTC)"},
    {"last (UTC)"},
    {"entries", true},
    {"no stamp", true},
});
using Line = std::vector<std::string>;

// With a blank line above it; or nothing if there are no items.
template <class Item>
std::string table_of(std::span<const Heading> headings, const std::vector<Item>& items,
                     Line (*line_of)(const Item&)) {
  if (items.empty()) return "";
  std::vector<Line> lines(1);
  for (const Heading& heading : headings) lines[0].emplace_back(heading.text);
  for (const Item& item : items) lines.push_back(line_of(item));
  std::vector<std::size_t> widths(headings.size());
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], display_width(line[i]));
  }
  std::string out = "\n";
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string gap(widths[i] - display_width(line[i]), ' ');
      out += headings[i].is_number ? gap + line[i] : line[i] + gap;
      out += "  ";
    }
    out.erase(out.find_last_not_of(' ') + 1) += '\n';
  }
  return out;
}

Line key_line(const KeyReport& key) {
  std::string notes = key.inferred ? "inferred" : "";
  if (!key.detail.empty()) notes += (notes.empty() ? "" : ", ") + key.detail;
  return {
      printable(key.column),
      printable(notes.empty() ? key.type : fmt::format("{} ({})", key.type, notes)),
      fmt::format("{}{}", key.descending ? "desc" : "asc", key.nulls_first ? ", nulls first" : ""),
      with_commas(key.values),
      with_commas(key.misfits),
      with_commas(key.missing),
      key.runner_up.empty()
          ? "none"
          : fmt::format("{} ({})", key.runner_up, with_commas(key.runner_up_values)),
  };
}

Line input_line(const InputReport& input) {
  return {input.name,
          input.format,
          input.stamp,
          input.zone,
          input.first,
          input.last,
          with_commas(input.entries),
          with_commas(input.unstamped_lines)};
}

std::string character_name(const std::string& character) {
  if (character == ",") return "comma";
  if (character == ";") return "semicolon";
  if (character == "|") return "pipe";
  return character == "space" ? "runs of blanks" : printable(character);
}

std::string header_fact(const Report& report) {
  std::string fact = report.header_line == 0 ? "none" : "line " + with_commas(report.header_line);
  if (report.header_rows > (report.header_line == 0 ? 0 : 1)) {
    fact += fmt::format(", with {} kept on top", counted(report.header_rows, "row"));
  }
  return fact;
}

std::string columns_fact(const Report& report) {
  constexpr std::size_t kShown = 20;
  const auto& names = report.column_names;
  std::string fact = report.columns > 0 ? with_commas(report.columns) : "";
  for (std::size_t i = 0; i < std::min(names.size(), kShown + 1); ++i) {
    if (!fact.empty()) fact += i == 0 ? ": " : ", ";
    fact += i < kShown ? printable(names[i]) : "...";
  }
  return fact;
}

}  // namespace

std::string explanation(const Report& report, std::string_view file) {
  std::string out;
  const auto state = [&](std::string_view label, const std::string& fact) {
    if (!fact.empty()) out += fmt::format("{:11}{}\n", label, fact);
  };
  state("file", printable(file));
  state("format", report.format);
  state("evidence", report.evidence);
  state("runner-up", report.runner_up);
  state("encoding", report.encoding);
  state("delimiter", character_name(report.delimiter));
  state("quote", character_name(report.quote));
  const bool is_text = !report.encoding.empty() || report.format.empty();
  if (is_text) state("header", header_fact(report));
  if (report.footer_rows > 0) state("footer", counted(report.footer_rows, "row"));
  state("columns", columns_fact(report));
  state("rows", with_commas(report.rows));
  return out + table_of(kKeyHeadings, report.keys, key_line) +
         table_of(kInputHeadings, report.inputs, input_line);
}

}  // namespace rowsort::cli
