#include "format/aligned/polars.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "base/fail.h"

namespace rowsort::format {
namespace {

using Columns = std::vector<std::size_t>;

bool has_blank_among(const LineCells& line, const Columns& columns) {
  return std::ranges::any_of(columns, [&](std::size_t at) { return line.cells[at].empty(); });
}

class WrappedGrid : public Grid {
 public:
  // A row's first line fills the `filled` columns.
  WrappedGrid(std::shared_ptr<const Grid> box, Columns filled)
      : box_(std::move(box)), filled_(std::move(filled)) {}

  [[nodiscard]] bool is_boxed() const override { return true; }
  Cut cut(std::string_view line, LineCells& out) const override { return box_->cut(line, out); }
  [[nodiscard]] bool is_surely_row(std::string_view line, LineCells& out) const override {
    return box_->is_surely_row(line, out);
  }
  [[nodiscard]] bool is_rule(std::string_view line) const override { return box_->is_rule(line); }
  [[nodiscard]] bool is_wrapped(std::string_view line) const override {
    LineCells cells;
    return box_->cut(line, cells) == Cut::kSure && has_blank_among(cells, filled_);
  }

 private:
  std::shared_ptr<const Grid> box_;
  Columns filled_;
};

// One column of the header: the lines of its name, then ---, and then its type.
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
    table.grid->cut(lines.lines()[index].text, line);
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
  constexpr std::string_view kOpening = "shape: (";
  const std::string line = header_line < 2 ? "" : lines.text(header_line - 2);
  if (!line.starts_with(kOpening)) return std::nullopt;
  std::size_t rows = 0;
  for (const char c : line.substr(0, line.find(',')))
    rows = is_digit(c) ? 10 * rows + (c - '0') : rows;
  return rows;
}

bool has_elision(LineSample& lines, const AlignedTable& table) {
  LineCells cells;
  return std::ranges::any_of(lines.lines().subspan(table.top_lines), [&](const ShownLine& line) {
    return table.grid->cut(line.text, cells) == Cut::kElision;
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
    const Cut cut = table.grid->cut(lines.lines()[index].text, line);
    if (cut == Cut::kElision) above_elision = rows;
    if (cut == Cut::kSure && !has_blank_among(line, filled)) ++rows;
    if (cut != Cut::kNoRow) continue;
    if (above_elision) return *above_elision == (rows + 1) / 2 && rows > 0;
    return stated ? std::optional(rows == *stated) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

void unwrap_polars_table(LineSample& lines, const std::string& input_name, AlignedTable& table) {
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
  const WrappedGrid at_any_blank(table.grid, all);
  const bool has_blank = std::ranges::any_of(
      lines.lines().subspan(table.top_lines),
      [&](const ShownLine& line) { return at_any_blank.is_wrapped(line.text); });
  // Half of what is shown lies above an elision, but that holds of wrapped lines too.
  const bool is_weak = typed.empty() && has_blank && (!by_types || has_elision(lines, table));
  const bool types_do = by_types.value_or(true) && !is_weak;
  if (!types_do && counts_agree(lines, table, all, stated) != true) {
    fail(kInput,
         "{}:{}: Polars has wrapped cells here, and nothing shows where each row starts. Sort the "
         "DataFrame itself, or what write_csv() gives.",
         input_name, table.top_lines + 1);
  }
  table.joint = Joint::kWrapped;
  table.grid = std::make_shared<WrappedGrid>(table.grid, types_do ? typed : all);
}

}  // namespace rowsort::format
