#include "format/aligned/boxed.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "format/aligned/polars.h"
#include "format/text/totals.h"

namespace rowsort::format {
namespace {

constexpr std::size_t kDrawingBytes = 3;

// Whether `text` starts with one of U+2500 to U+257F.
bool starts_with_drawing(std::string_view text) {
  return text.size() >= kDrawingBytes &&
         (text.starts_with("\xE2\x94") || text.starts_with("\xE2\x95"));
}

bool is_level_stroke(std::string_view character) {
  constexpr auto kStrokes = std::to_array<std::string_view>({"-", "=", "─", "━", "═", "╌", "┄"});
  return std::ranges::count(kStrokes, character) > 0;
}

bool starts_with_drawn_bar(std::string_view text) {
  constexpr auto kBars = std::to_array<std::string_view>({"│", "┃", "║", "┆", "┊", "╎"});
  return std::ranges::count(kBars, text.substr(0, kDrawingBytes)) > 0;
}

// A line such as +---+---+ or ───┼───.
struct BoxRule {
  std::vector<std::size_t> junctions;  // positions
  std::size_t end = 0;
  bool is_drawn = false;  // and not ASCII
  bool has_sides = false;
};

std::optional<BoxRule> read_box_rule(std::string_view line) {
  const std::size_t indent = line.find_first_not_of(' ');
  BoxRule rule{.junctions = {}, .end = indent};
  std::size_t strokes = 0;
  bool has_plus = false;
  for (std::string_view rest = trim(line); !rest.empty(); ++rule.end) {
    const bool is_drawn = starts_with_drawing(rest);
    const std::string_view character = rest.substr(0, is_drawn ? kDrawingBytes : 1);
    rest.remove_prefix(character.size());
    rule.is_drawn |= is_drawn;
    has_plus |= character == "+";
    if (is_level_stroke(character)) {
      ++strokes;
    } else if ((is_drawn || character == "+" || character == "|") &&
               rule.junctions.size() < kMaxWords) {
      rule.junctions.push_back(rule.end);
    } else {
      return std::nullopt;
    }
  }
  // With pipes alone it is Markdown's.
  if (strokes < 3 || (!rule.junctions.empty() && !has_plus && !rule.is_drawn)) return std::nullopt;
  rule.has_sides = rule.junctions.size() > 1 && rule.junctions.front() == indent &&
                   rule.junctions.back() + 1 == rule.end;
  return rule;
}

class BoxedGrid : public Grid {
 public:
  explicit BoxedGrid(BoxRule rule)
      : rule_(std::move(rule)), bar_bytes_(rule_.is_drawn ? kDrawingBytes : 1) {}

  [[nodiscard]] std::size_t columns() const {
    return rule_.has_sides ? rule_.junctions.size() - 1 : rule_.junctions.size() + 1;
  }

  [[nodiscard]] bool is_boxed() const override { return true; }

  Cut cut(std::string_view line, LineCells& out) const override {
    if (is_rule(line) || !split(line, out.cells)) {
      out.cells.assign(columns(), line.substr(0, 0));
      return Cut::kNoRow;
    }
    const bool goes_on = has_mark(line);
    for (std::string_view& cell : out.cells) {
      if (goes_on) cell.remove_suffix(mark_bytes(cell));
      cell = trim(cell);
    }
    const auto is_elided = [](auto cell) { return cell == "·" || cell == "…"; };
    if (!std::ranges::all_of(out.cells, is_elided)) return Cut::kSure;
    out.cells.assign(columns(), line.substr(0, 0));
    return Cut::kElision;
  }

  [[nodiscard]] bool is_surely_row(std::string_view /*line*/, LineCells& out) const override {
    // With one column, DuckDB's count at the bottom of the box has the shape of a row.
    const std::string_view cell = out.cells[0];
    return columns() > 1 || cell.empty() ||
           !((is_digit(cell[0]) && (cell.ends_with(" rows") || cell.ends_with(" row"))) ||
             cell.ends_with(" shown)"));
  }

  [[nodiscard]] bool is_rule(std::string_view line) const override {
    const std::optional<BoxRule> rule = read_box_rule(line);
    return rule && rule->end == rule_.end;
  }

  // A mark takes the place of the blank at a cell's right edge.
  [[nodiscard]] bool has_mark(std::string_view line) const override {
    const auto holds = [&](std::string_view mark) { return line.find(mark) != line.npos; };
    if (!pads_cells_ || std::ranges::none_of(marks(), holds)) return false;
    std::vector<std::string_view> cells;
    if (!split(line, cells)) return false;
    if (!rule_.has_sides && width_of(line, Measure::kDisplay) != rule_.end) cells.pop_back();
    return std::ranges::any_of(cells, [&](auto cell) { return mark_bytes(cell) > 0; });
  }

  // Learns from a line, and says whether it is a row.
  bool take_as_model(std::string_view line) {
    std::vector<std::string_view> cells;
    if (is_rule(line) || !split(line, cells)) return false;
    if (!rule_.has_sides && cells.size() > 1) cells.pop_back();
    pads_cells_ = std::ranges::all_of(cells, [](auto cell) { return cell.starts_with(' '); });
    return true;
  }

 private:
  // For a line break, and for a cell that is wrapped.
  [[nodiscard]] std::array<std::string_view, 2> marks() const {
    return {rule_.is_drawn ? "↵" : "+", rule_.is_drawn ? "…" : "."};
  }

  [[nodiscard]] std::size_t mark_bytes(std::string_view cell) const {
    for (const std::string_view mark : marks()) {
      if (cell.ends_with(mark)) return mark.size();
    }
    return 0;
  }

  [[nodiscard]] std::size_t find_bar(std::string_view line, std::size_t from) const {
    if (!rule_.is_drawn) return line.find('|', from);
    std::size_t at = line.find('\xE2', from);
    while (at != std::string_view::npos && !starts_with_drawn_bar(line.substr(at))) {
      at = line.find('\xE2', at + 1);
    }
    return at;
  }

  // With no measure, at every bar. Otherwise only at those that stand below a junction.
  bool split_at_bars(std::string_view line, std::optional<Measure> measure,
                     std::vector<std::string_view>& cells) const {
    cells.clear();
    std::size_t begin = 0;
    std::size_t measured = 0;
    std::size_t position = 0;
    for (std::size_t at = find_bar(line, 0); at != std::string_view::npos;
         at = find_bar(line, at + bar_bytes_)) {
      if (measure) {
        position += width_of(line.substr(measured, at - measured), *measure) + 1;
        measured = at + bar_bytes_;
        if (!std::ranges::binary_search(rule_.junctions, position - 1)) continue;
      }
      if (cells.size() == rule_.junctions.size()) return false;
      cells.push_back(line.substr(begin, at - begin));
      begin = at + bar_bytes_;
    }
    cells.push_back(line.substr(begin));
    return cells.size() == rule_.junctions.size() + 1;
  }

  // The cells keep their padding.
  bool split(std::string_view line, std::vector<std::string_view>& cells) const {
    const auto splits = [&](Measure measure) { return split_at_bars(line, measure, cells); };
    if (!split_at_bars(line, std::nullopt, cells) && std::ranges::none_of(kMeasures, splits)) {
      return false;
    }
    if (!rule_.has_sides) return !rule_.junctions.empty() || line.starts_with(' ');
    const bool is_indented_only = trim(cells.front()).empty();
    cells.pop_back();
    cells.erase(cells.begin());
    return is_indented_only;
  }

  BoxRule rule_;
  std::size_t bar_bytes_;
  bool pads_cells_ = false;
};

class BoxSearch {
 public:
  BoxSearch(LineSample& lines, BoxRule rule, std::size_t first_rule)
      : lines_(lines),
        first_rule_(first_rule),
        has_bars_(!rule.junctions.empty()),
        grid_(std::make_shared<BoxedGrid>(std::move(rule))) {}

  std::optional<AlignedTable> find(const std::string& input_name) {
    AlignedTable table{.grid = grid_, .columns = grid_->columns(), .header_line = {}, .names = {}};
    if (first_rule_ > 0 && grid_->take_as_model(lines_.text(first_rule_ - 1))) {
      table.header_line = first_rule_ - 1;
      table.top_lines = first_rule_ + 1;
      if (!has_bars_ && !ends_in_count(table.top_lines)) return std::nullopt;
    } else if (has_bars_ && grid_->take_as_model(lines_.text(first_rule_ + 1))) {
      const std::optional<std::size_t> rule = rule_below_header();
      if (rule) table.header_line = first_rule_ + 1;
      table.top_lines = rule.value_or(first_rule_) + 1;
    } else {
      return std::nullopt;
    }
    if (table.header_line) {
      grid_->cut(header_ = lines_.text(*table.header_line), cells_);
      table.names.assign(cells_.cells.begin(), cells_.cells.end());
    }
    find_joint(table, input_name);
    if (table.joint == Joint::kMark && table.header_line > first_rule_) {
      unwrap_polars_table(lines_, input_name, table);
    }
    return table;
  }

 private:
  bool is_row(std::size_t index) {
    if (!lines_.has(index)) return false;
    const std::string& line = lines_.lines()[index].text;
    return grid_->cut(line, cells_) != Cut::kNoRow && grid_->is_surely_row(line, cells_);
  }

  bool is_rule(std::size_t index) { return grid_->is_rule(lines_.text(index)); }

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
  void find_joint(AlignedTable& table, const std::string& input_name) {
    table.joint = Joint::kMark;
    const std::size_t between = end_of_rows(table.top_lines);
    if (between == table.top_lines || !is_rule(between) || !is_row(between + 1)) return;
    if (has_total_word(cells_.first_filled()) && !is_row(end_of_rows(between + 1) + 1)) return;
    const std::string rule = lines_.text(between);
    if (rule == lines_.text(table.top_lines - 1)) {
      table.joint = Joint::kRuleAbove;
      --table.top_lines;
    } else if (rule == lines_.text(first_rule_)) {
      table.joint = Joint::kRuleBelow;
    } else {
      fail(kInput,
           "{}:{}: the rules between this table's rows are unlike those above and below them, so "
           "they cannot move with the rows. Print the table without them.",
           input_name, between + 1);
    }
  }

  LineSample& lines_;
  std::size_t first_rule_;
  bool has_bars_;
  std::shared_ptr<BoxedGrid> grid_;
  std::string header_;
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

std::optional<AlignedTable> find_boxed_table(LineSample& lines, const std::string& input_name) {
  for (std::size_t index = 0; index <= lines.searched() && lines.has(index); ++index) {
    std::optional<BoxRule> rule = read_box_rule(lines.lines()[index].text);
    if (!rule) continue;
    // A title has a box of its own, with fewer columns.
    const std::optional<BoxRule> next = read_box_rule(lines.text(index + 2));
    if (next && next->end == rule->end && next->junctions.size() > rule->junctions.size()) continue;
    std::optional<AlignedTable> table = BoxSearch(lines, std::move(*rule), index).find(input_name);
    if (table && (lines.is_insisted() || leads_input(*table, lines, index))) return table;
  }
  return std::nullopt;
}

}  // namespace rowsort::format
