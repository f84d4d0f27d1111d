#include "format/aligned/cutter.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "format/text/row_start.h"
#include "format/text/second_table.h"

namespace rowsort::format {
namespace {

// Under these names, kubectl and docker add a remark to a value: 3 (4d ago), 12MiB / 2GiB.
bool takes_remarks(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"RESTARTS", "SIZE", "RECLAIMABLE", "MEM USAGE / LIMIT", "NET I/O", "BLOCK I/O"});
  return std::ranges::count(kNames, name) > 0;
}

std::string_view without_remark(std::string_view cell) {
  return cell.substr(0, std::min(cell.find(" ("), cell.find(" / ")));
}

std::string_view without_quotes(std::string_view cell) {
  const bool is_enclosed = cell.starts_with('"') && cell.find('"', 1) == cell.size() - 1;
  return is_enclosed ? trim(cell.substr(1, cell.size() - 2)) : cell;
}

class AlignedCutter : public CellCutter {
 public:
  AlignedCutter(const Head& head, const AlignedTable& table, std::vector<Wanted> wanted)
      : head_(head), table_(table), wanted_(std::move(wanted)) {}

  void start(const Window& window, const RowBatch& batch) override {
    window_ = &window;
    rows_ = batch.size();
    cells_.resize(rows_ * wanted_.size());
    found_ = {};
    const std::string_view text(batch.text + batch.begin(0), batch.text + batch.end());
    has_codes_ = text.find(kEscapeCode) != std::string_view::npos;
    // For lines without their codes, and for joined cells. Only what is used becomes resident.
    next_ = scratch_.room(2 * text.size() + 1);
    for (std::size_t row = 0; row < rows_; ++row) {
      begin_ = batch.begin(row);
      cut_row(batch.row(row));
      for (std::size_t i = 0; i < wanted_.size(); ++i) {
        cells_[i * rows_ + row] = line_.cells[wanted_[i].column];
      }
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const std::span cells(cells_.data() + index * rows_, rows_);
    const std::size_t column = wanted_[index].column;
    if (table_.grid->is_boxed() || wanted_[index].untrimmed) return cells;
    std::ranges::transform(cells, cells.begin(), without_quotes);
    if (column < head_.names.size() && takes_remarks(head_.names[column])) {
      std::ranges::transform(cells, cells.begin(), without_remark);
    }
    return cells;
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    for (std::size_t kind = 0; kind < found.size(); ++kind) {
      const Anomaly& own = found_[kind];
      if (own.count > 0) found[kind].add({own.count, offset + own.first_offset, 0});
    }
  }

  void shrink() override {
    scratch_.release();
    joined_ = {};
  }

 private:
  void note(AlignedAnomaly kind) { found_[kind].add({1, begin_, 0}); }

  void cut_line(std::string_view line) {
    const Cut result = table_.grid->cut(line, line_);
    if (result == Cut::kGuessed) note(kGuessedRows);
    if (result == Cut::kElision) note(kElidedRows);
    if (trim(line).empty() || std::ranges::equal(line_.cells, table_.names)) {
      note(kStrayLines);
    } else if (result == Cut::kNoRow) {
      refuse_second_table(window_->locate(begin_));
    }
  }

  std::string_view shown(std::string_view line) {
    return has_codes_ ? strip_escape_codes(line, next_) : line;
  }

  // Takes the first line off `row`.
  std::string_view take_line(std::string_view& row) const {
    std::string_view line = row.substr(0, next_line_start(row, 1, head_.dialect.row_ends));
    row.remove_prefix(line.size());
    if (line.ends_with(terminator(head_.dialect.row_ends))) line.remove_suffix(1);
    return without_returns(line);
  }

  void cut_row(std::string_view row) {
    if (table_.joint == Joint::kNone ||
        next_line_start(row, 1, head_.dialect.row_ends) == row.size()) {
      cut_line(shown(row));
      return;
    }
    joined_.assign(table_.columns, "");
    for (bool is_first = true; !row.empty();) {
      const std::string_view line = shown(take_line(row));
      if (table_.grid->is_rule(line)) continue;
      cut_line(line);
      if (!std::exchange(is_first, false) && table_.joint >= Joint::kRuleAbove &&
          std::ranges::count(line_.cells, "") == 0) {
        note(kJoinedRows);
      }
      for (std::size_t i = 0; i < joined_.size(); ++i) {
        if (!joined_[i].empty() && !line_.cells[i].empty()) {
          joined_[i] += i < table_.glue.size() ? table_.glue[i] : "\n";
        }
        joined_[i] += line_.cells[i];
      }
    }
    line_.cells.clear();
    for (const std::string& cell : joined_) {
      line_.cells.emplace_back(next_, cell.size());
      next_ = std::ranges::copy(cell, next_).out;
    }
  }

  const Head& head_;
  const AlignedTable& table_;
  std::vector<Wanted> wanted_;
  const Window* window_ = nullptr;
  std::size_t rows_ = 0;
  std::uint32_t begin_ = 0;  // of the row that is being cut
  bool has_codes_ = false;
  LineCells line_;
  std::vector<std::string> joined_;
  Bytes scratch_;
  char* next_ = nullptr;            // in scratch_
  Buffer<std::string_view> cells_;  // column by column
  Anomalies found_;
};

}  // namespace

std::unique_ptr<CellCutter> make_aligned_cutter(const Head& head, const AlignedTable& table,
                                                std::vector<Wanted> wanted) {
  return std::make_unique<AlignedCutter>(head, table, std::move(wanted));
}

}  // namespace rowsort::format
