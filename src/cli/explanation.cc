#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/text.h"
#include "cli/texts.h"

namespace rowsort::cli {
namespace {

struct Heading {
  std::string_view text;
  bool is_number = false;
};

constexpr auto kHeadings = std::to_array<Heading>({
    {"key"},
    {"type"},
    {"order"},
    {"values", true},
    {"misfits", true},
    {"missing", true},
    {"runner-up"},
});
using Line = std::array<std::string, kHeadings.size()>;

std::string aligned(const std::vector<Line>& lines) {
  std::array<std::size_t, kHeadings.size()> widths{};
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i)
      widths[i] = std::max(widths[i], display_width(line[i]));
  }
  std::string out;
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string gap(widths[i] - display_width(line[i]), ' ');
      out += kHeadings[i].is_number ? gap + line[i] : line[i] + gap;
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

std::string keys_table(const std::vector<KeyReport>& keys) {
  std::vector<Line> lines(1);
  std::ranges::transform(kHeadings, lines[0].begin(), &Heading::text);
  for (const KeyReport& key : keys) lines.push_back(key_line(key));
  return aligned(lines);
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

std::string explanation(const Report& report) {
  std::string out;
  const auto state = [&](std::string_view label, const std::string& fact) {
    if (!fact.empty()) out += fmt::format("{:11}{}\n", label, fact);
  };
  state("format", report.format);
  state("evidence", report.evidence);
  state("runner-up", report.runner_up);
  state("encoding", report.encoding);
  state("delimiter", character_name(report.delimiter));
  state("quote", character_name(report.quote));
  state("header", header_fact(report));
  if (report.footer_rows > 0) state("footer", counted(report.footer_rows, "row"));
  state("columns", columns_fact(report));
  state("rows", with_commas(report.rows));
  return report.keys.empty() ? out : out + '\n' + keys_table(report.keys);
}

}  // namespace rowsort::cli
