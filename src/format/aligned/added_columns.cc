#include "format/aligned/added_columns.h"

#include <utility>

#include "format/text/added_cells.h"
#include "format/text/row_start.h"

namespace rowsort::format {
namespace {

class TabbedGrid : public Grid {
 public:
  TabbedGrid(std::shared_ptr<const Grid> own, std::size_t added)
      : own_(std::move(own)), added_(added) {}

  [[nodiscard]] bool is_boxed() const override { return own_->is_boxed(); }
  Cut cut(std::string_view line, LineCells& out) const override {
    const Cut result = own_->cut(without_added_cells(line), out);
    for (std::size_t i = 0; i < added_; ++i) out.cells.push_back(added_cell(line, i));
    return result;
  }
  [[nodiscard]] bool is_surely_row(std::string_view line, LineCells& out) const override {
    return !added_cell(line, 0).empty() || own_->is_surely_row(line, out);
  }
  [[nodiscard]] bool is_rule(std::string_view line) const override { return own_->is_rule(line); }
  [[nodiscard]] bool has_mark(std::string_view line) const override {
    return own_->has_mark(without_added_cells(line));
  }
  [[nodiscard]] bool is_wrapped(std::string_view line) const override {
    return own_->is_wrapped(without_added_cells(line));
  }

 private:
  std::shared_ptr<const Grid> own_;
  std::size_t added_;
};

class AlignedAppender : public TabAppender {
 public:
  AlignedAppender(const Head& head, const AlignedTable& table, std::span<const std::string> names)
      : TabAppender(head, names), ends_(head.dialect.row_ends), joint_(table.joint) {}

 private:
  [[nodiscard]] std::size_t place_in(std::string_view row) const override {
    const std::uint32_t begin = joint_ == Joint::kRuleAbove ? next_line_start(row, 1, ends_) : 0;
    return without_line_end(row.substr(0, next_line_start(row, begin + 1, ends_))).size();
  }

  RowEnds ends_;
  Joint joint_;
};

}  // namespace

void read_added_columns(std::span<const std::string> names, AlignedTable& table) {
  if (names.empty()) return;
  table.grid = std::make_shared<TabbedGrid>(table.grid, names.size());
  table.columns += names.size();
  if (table.header_line) table.names.insert(table.names.end(), names.begin(), names.end());
}

std::unique_ptr<CellAppender> make_aligned_appender(const Head& head, const AlignedTable& table,
                                                    std::span<const std::string> names) {
  return std::make_unique<AlignedAppender>(head, table, names);
}

}  // namespace rowsort::format
