// Finds tables with bars between their cells and a rule below their header, as database shells draw
// them.
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "format/aligned/search.h"
#include "format/text/totals.h"

namespace rowsort::format {
namespace {

using Columns = std::vector<std::size_t>;

// One column of Polars' header: the lines of its name, then ---, and then its type.
struct Heading {
  std::vector<std::string> name;
  std::optional<std::string> type;

  [[nodiscard]] bool may_be_blank() const {
    return !type || type == "str" || type == "cat" || type == "enum";
  }
  [[nodiscard]] bool is_number() const {
    return type && type->size() > 1 && (is_digit((*type)[1]) || type->starts_with("decimal"));
  }
};

std::vector<Heading> read_headings(LineSample& lines, const AlignedTable& table) {
  std::vector<Heading> headings(table.columns);
  LineCells line;
  for (std::size_t index = table.header_line.value(); index + 1 < table.top_lines; ++index) {
    table.cut(lines.lines()[index].text, line);
    for (std::size_t i = 0; i < headings.size(); ++i) {
      Heading& heading = headings[i];
      if (heading.type) {
        *heading.type += line.cells[i];
      } else if (line.cells[i] == "---") {
        heading.type.emplace();
      } else if (!line.cells[i].empty()) {
        heading.name.emplace_back(line.cells[i]);
      }
    }
  }
  return headings;
}

// A name is wrapped at a blank, or else inside a word. A key shows which.
std::string join_name(const Heading& heading, const LineSample& lines) {
  std::array name{fmt::format("{}", fmt::join(heading.name, ""))};
  if (lines.count_keys(name) > lines.count_keys({})) return name[0];
  return fmt::format("{}", fmt::join(heading.name, " "));
}

// From "shape: (1_000, 3)" above the box.
std::optional<std::size_t> stated_rows(LineSample& lines, std::size_t header_line) {
  const std::string line = header_line < 2 ? "" : lines.text(header_line - 2);
  if (!line.starts_with("shape: (")) return std::nullopt;
  std::size_t rows = 0;
  for (const char c : line.substr(0, line.find(',')))
    rows = is_digit(c) ? 10 * rows + (c - '0') : rows;
  return rows;
}

bool has_elision(LineSample& lines, const AlignedTable& table) {
  LineCells cells;
  return std::ranges::any_of(lines.lines().subspan(table.top_lines), [&](const ShownLine& line) {
    return table.cut(line.text, cells) == Cut::kElision;
  });
}

// Whether rows that start where `filled` says are as many as Polars printed. Nothing if there is no
// count to go by.
std::optional<bool> counts_agree(LineSample& lines, const AlignedTable& table,
                                 const Columns& filled, std::optional<std::size_t> stated) {
  std::size_t rows = 0;
  std::optional<std::size_t> above_elision;
  LineCells line;
  for (std::size_t index = table.top_lines; lines.has(index); ++index) {
    const Cut cut = table.cut(lines.lines()[index].text, line);
    if (cut == Cut::kElision) above_elision = rows;
    if (cut == Cut::kSure && !line.has_blank_among(filled)) ++rows;
    if (cut != Cut::kNoRow) continue;
    if (above_elision) return *above_elision == (rows + 1) / 2 && rows > 0;
    return stated ? std::optional(rows == *stated) : std::nullopt;
  }
  return std::nullopt;
}

// Polars wraps a long cell onto more lines, and draws nothing between one row and the next. If it
// drew the box, which has a header, this joins the lines of its names and of its rows. Throws if it
// cannot tell where those start.
void unwrap_polars_table(LineSample& lines, AlignedTable& table) {
  const std::vector<Heading> headings = read_headings(lines, table);
  const std::optional<std::size_t> stated = stated_rows(lines, table.header_line.value());
  const auto has_type = [](const Heading& heading) { return heading.type.has_value(); };
  if (!stated && std::ranges::none_of(headings, has_type)) return;

  Columns typed;
  Columns all;
  for (std::size_t i = 0; i < headings.size(); ++i) {
    table.names[i] = join_name(headings[i], lines);
    table.glue.emplace_back(headings[i].is_number() ? "" : " ");
    if (!headings[i].may_be_blank()) typed.push_back(i);
    all.push_back(i);
  }
  // Only text may be empty, so a blank of another type proves a wrap. A count must confirm others.
  const std::optional<bool> by_types = counts_agree(lines, table, typed, stated);
  table.filled = all;
  const bool has_blank =
      std::ranges::any_of(lines.lines().subspan(table.top_lines),
                          [&](const ShownLine& line) { return table.is_wrapped(line.text); });
  // Half of what is shown lies above an elision, but that holds of wrapped lines too.
  const bool is_weak = typed.empty() && has_blank && (!by_types || has_elision(lines, table));
  const bool types_do = by_types.value_or(true) && !is_weak;
  if (!types_do && counts_agree(lines, table, all, stated) != true) {
    fail(kInput,
         "{}:{}: Polars has wrapped cells here, and nothing shows where each row starts. Sort the "
         "DataFrame itself, or what write_csv() gives.",
         lines.input().input->name(), table.top_lines + 1);
  }
  table.joint = Joint::kWrapped;
  if (types_do) table.filled = typed;
}

class BoxSearch {
 public:
  BoxSearch(LineSample& lines, BoxedGrid grid, std::size_t first_rule)
      : lines_(lines), first_rule_(first_rule), grid_(std::move(grid)) {}

  std::optional<AlignedTable> find() {
    AlignedTable table;
    if (first_rule_ > 0 && grid_.take_as_model(lines_.text(first_rule_ - 1))) {
      table.header_line = first_rule_ - 1;
      table.top_lines = first_rule_ + 1;
      if (grid_.bars() == 0 && !ends_in_count(table.top_lines)) return std::nullopt;
    } else if (grid_.bars() > 0 && grid_.take_as_model(lines_.text(first_rule_ + 1))) {
      const std::optional<std::size_t> rule = rule_below_header();
      if (rule) table.header_line = first_rule_ + 1;
      table.top_lines = rule.value_or(first_rule_) + 1;
    } else {
      return std::nullopt;
    }
    table.grid = grid_;
    table.columns = grid_.columns();
    if (table.header_line) {
      grid_.cut(lines_.lines()[*table.header_line].text, cells_);
      table.names.assign(cells_.cells.begin(), cells_.cells.end());
    }
    find_joint(table);
    if (table.joint == Joint::kMark && table.header_line > first_rule_) {
      unwrap_polars_table(lines_, table);
    }
    return table;
  }

 private:
  bool is_row(std::size_t index) {
    if (!lines_.has(index)) return false;
    const std::string& line = lines_.lines()[index].text;
    return grid_.cut(line, cells_) != Cut::kNoRow && grid_.is_surely_row(line, cells_);
  }

  bool is_rule(std::size_t index) { return grid_.is_rule(lines_.text(index)); }

  std::size_t end_of_rows(std::size_t index) {
    while (is_row(index)) ++index;
    return index;
  }

  bool ends_in_count(std::size_t index) { return is_row_count(lines_.text(end_of_rows(index))); }

  // DuckDB and Polars put types below the names, and the second wraps both. A rule that nothing
  // follows closes a box that has no header, unless that box has only one line.
  std::optional<std::size_t> rule_below_header() {
    constexpr std::size_t kMaxHeaderLines = 4;
    const std::size_t end = end_of_rows(first_rule_ + 1);
    const std::size_t height = end - first_rule_ - 1;
    if (!is_rule(end)) return std::nullopt;
    if (lines_.text(end).starts_with("╞")) return end;
    if (height > kMaxHeaderLines) return std::nullopt;
    const bool goes_on = is_row(end + 1) || is_rule(end + 1) || is_rule(end + 2);
    const bool is_header = goes_on || (height == 1 && lines_.hints().header_rows != 0);
    return is_header ? std::optional(end) : std::nullopt;
  }

  // A rule travels with each row, so it must look like the one above the rows or the one below.
  void find_joint(AlignedTable& table) {
    table.joint = Joint::kMark;
    const std::size_t between = end_of_rows(table.top_lines);
    if (between == table.top_lines || !is_rule(between) || !is_row(between + 1)) return;
    if (has_total_word(cells_.first_filled()) && !is_row(end_of_rows(between + 1) + 1)) return;
    const std::string rule = lines_.text(between);
    table.row_rule = rule;
    if (rule == lines_.text(table.top_lines - 1)) {
      table.joint = Joint::kRuleAbove;
      --table.top_lines;
    } else if (rule == lines_.text(first_rule_)) {
      table.joint = Joint::kRuleBelow;
    } else {
      fail(kInput,
           "{}:{}: the rules between this table's rows are unlike those above and below them, so "
           "they cannot move with the rows. Print the table without them.",
           lines_.input().input->name(), between + 1);
    }
  }

  LineSample& lines_;
  std::size_t first_rule_;
  BoxedGrid grid_;
  LineCells cells_;
};

// Whether the table is what the input is for, and not a drawing in some other text or in a cell.
bool leads_input(const AlignedTable& table, LineSample& lines, std::size_t first_rule) {
  constexpr std::size_t kMaxLinesAbove = 4;
  const Hints& hints = lines.hints();
  std::ptrdiff_t quotes = 0;
  for (const ShownLine& line : lines.lines().first(first_rule)) {
    quotes += std::ranges::count(line.text, '"');
  }
  if (quotes % 2 != 0 || (hints.header_rows == 0 && table.header_line)) return false;
  if (hints.names > 0 && lines.has_keys(table.names)) return true;
  return first_rule <= (hints.names > 0 ? 1 : kMaxLinesAbove);
}

}  // namespace

std::optional<AlignedTable> find_boxed_table(LineSample& lines) {
  for (std::size_t index = 0; index <= lines.searched() && lines.has(index); ++index) {
    std::optional<BoxedGrid> rule = BoxedGrid::under(lines.lines()[index].text);
    if (!rule) continue;
    // A title has a box of its own, with fewer columns.
    const std::optional<BoxedGrid> next = BoxedGrid::under(lines.text(index + 2));
    if (next && next->width() == rule->width() && next->bars() > rule->bars()) continue;
    std::optional<AlignedTable> table = BoxSearch(lines, std::move(*rule), index).find();
    if (table && (lines.is_insisted() || leads_input(*table, lines, index))) return table;
  }
  return std::nullopt;
}

}  // namespace rowsort::format
