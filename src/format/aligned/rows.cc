#include "format/aligned/rows.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "format/text/footer.h"
#include "format/text/printed.h"
#include "format/text/row_cursor.h"
#include "format/text/scanner.h"
#include "format/text/totals.h"
#include "format/text/window.h"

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
  AlignedCutter(const Head& head, std::vector<Wanted> wanted)
      : CellCutter(std::move(wanted)), head_(head), table_(std::get<AlignedTable>(head.facts)) {}

  void prepare() override {
    const RowBatch& batch = *batch_;
    rows_ = batch.size();
    cells_.resize(rows_ * wanted_.size());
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
    if (table_.is_boxed() || wanted_[index].untrimmed) return cells;
    std::ranges::transform(cells, cells.begin(), without_quotes);
    if (column < head_.names.size() && takes_remarks(head_.names[column])) {
      std::ranges::transform(cells, cells.begin(), without_remark);
    }
    return cells;
  }

  void shrink() override {
    scratch_.release();
    joined_ = {};
  }

 private:
  void note(AlignedAnomaly kind) { noted_[kind].add({1, begin_, 0}); }

  void cut_line(std::string_view line) {
    const Cut result = table_.cut(line, line_);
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

  void join_line() {
    if (table_.joint >= Joint::kRuleAbove && std::ranges::count(line_.cells, "") == 0) {
      note(kJoinedRows);
    }
    for (std::size_t i = 0; i < joined_.size(); ++i) {
      if (!joined_[i].empty() && !line_.cells[i].empty()) {
        joined_[i] += i < table_.glue.size() ? table_.glue[i] : "\n";
      }
      joined_[i] += line_.cells[i];
    }
  }

  void cut_row(std::string_view row) {
    if (table_.joint == Joint::kNone ||
        next_line_start(row, 1, head_.dialect.row_ends) == row.size()) {
      cut_line(shown(row));
      return;
    }
    std::size_t lines = 0;
    while (!row.empty()) {
      const std::string_view line = shown(take_line(row));
      if (table_.is_rule(line)) continue;
      if (++lines == 2) joined_.assign(line_.cells.begin(), line_.cells.end());
      cut_line(line);
      if (lines > 1) join_line();
    }
    if (lines == 1) return;  // a rule and one line need no copy
    if (lines == 0) joined_.assign(table_.columns, "");
    line_.cells.clear();
    for (const std::string& cell : joined_) {
      line_.cells.emplace_back(next_, cell.size());
      next_ = std::ranges::copy(cell, next_).out;
    }
  }

  const Head& head_;
  const AlignedTable& table_;
  std::size_t rows_ = 0;
  std::uint32_t begin_ = 0;  // of the row that is being cut
  bool has_codes_ = false;
  LineCells line_;
  std::vector<std::string> joined_;
  Bytes scratch_;
  char* next_ = nullptr;            // in scratch_
  Buffer<std::string_view> cells_;  // column by column
};

// Follows the footer that the lines so far would have, were they the last.
class BottomTracker {
 public:
  BottomTracker(const AlignedTable& table, const Extent& rows, bool keeps_totals)
      : table_(table),
        decoder_(rows.input->encoding()),
        keeps_totals_(keeps_totals),
        below_{rows.begin, 0} {}

  void take(const RowCursor& cursor) {
    ++lines_;
    const std::string line = without_escape_codes(cursor.text());
    if (table_.is_rule(line)) {
      if (table_.joint == Joint::kRuleBelow && !is_closed_) below_ = {cursor.end(), lines_};
      is_closed_ = true;
      return;
    }
    const bool is_cut = !is_row_count(line) && table_.cut(line, cells_) != Cut::kNoRow;
    const std::string label = is_cut ? decoder_.decode(cells_.first_filled().substr(0, 200)) : "";
    if (is_cut && (!is_closed_ || has_total_word(label) || table_.is_surely_row(line, cells_))) {
      goes_on_ |= table_.is_wrapped(line);
      take_row(cursor, label);
      goes_on_ = table_.has_mark(line);
    } else if (trim(line).empty() || is_row_count(line)) {
      is_closed_ = true;
    } else {
      take_note(cursor, line);
    }
  }

  // Until a row of data has been seen, the footer may start higher up.
  [[nodiscard]] bool has_data() const { return has_data_; }

  [[nodiscard]] Footer footer() const {
    Footer found = total_.value_or(below_);
    found.rows = lines_ - found.rows;
    return found;
  }

 private:
  void take_row(const RowCursor& cursor, const std::string& label) {
    const bool is_ruled = table_.joint == Joint::kRuleAbove || table_.joint == Joint::kRuleBelow;
    const bool starts_row = is_ruled ? is_closed_ || lines_ == 1 : !goes_on_;
    if (starts_row && keeps_totals_ &&
        (is_total_label(label) ||
         (has_total_word(label) && std::ranges::count(cells_.cells, "") > 0))) {
      if (!total_) {
        total_ = {below_.begin, below_.rows, cursor.begin(), "the " + in_quotes(label) + " row",
                  true};
      }
    } else if (starts_row) {
      total_.reset();
      has_data_ = true;
    }
    below_ = {cursor.end(), lines_};
    is_closed_ = false;
    notes_ = 0;
  }

  // A shell's few lines below a box, such as "2 rows in set", need no warning.
  void take_note(const RowCursor& cursor, std::string_view line) {
    constexpr std::size_t kUsualNotes = 3;
    if (notes_++ == 0)
      first_note_ = {0, 0, cursor.begin(), in_quotes(decoder_.decode(trim(line).substr(0, 200)))};
    if (table_.is_boxed() && is_closed_ && notes_ <= kUsualNotes) return;
    below_.content_offset = first_note_.content_offset;
    below_.what = "the text from " + first_note_.what + " on";
  }

  const AlignedTable& table_;
  io::CellDecoder decoder_;
  bool keeps_totals_;
  LineCells cells_;
  std::uint64_t lines_ = 0;
  bool is_closed_ = false;  // a rule, a blank line or a count follows the last row
  bool goes_on_ = false;
  bool has_data_ = false;
  std::size_t notes_ = 0;
  Footer first_note_;
  // In these two, `rows` counts the lines before them.
  Footer below_;
  std::optional<Footer> total_;
};

Footer read_bottom(const AlignedTable& table, const Dialect& dialect, const Extent& rows,
                   const Hints& hints) {
  for (std::uint64_t reach = 64 * kKiB;; reach *= 4) {
    Extent tail = rows;
    const bool is_whole = reach >= rows.size();
    if (!is_whole) {
      const std::string text = read_some(*rows.input, rows.end - reach, 32 * kKiB);
      const std::uint32_t start = next_line_start(text, 1, dialect.row_ends);
      if (start == text.size()) continue;
      tail.begin = rows.end - reach + start;
    }
    BottomTracker tracker(table, tail, !hints.footer_rows);
    RowCursor line(dialect, tail, hints.row_limit);
    line.leave_faults_unplaced();
    // A line that cannot be read is reported when the rows are.
    const auto read = [&] {
      while (line.next()) tracker.take(line);
    };
    if (try_rows(read)) return {rows.end, 0};
    if (is_whole || tracker.has_data()) return tracker.footer();
  }
}

}  // namespace

std::unique_ptr<CellCutter> make_aligned_cutter(const Head& head, std::vector<Wanted> wanted) {
  return std::make_unique<AlignedCutter>(head, std::move(wanted));
}

Footer find_aligned_footer(const AlignedTable& table, const Dialect& dialect, const Extent& rows,
                           const Hints& hints) {
  Footer found = read_bottom(table, dialect, rows, hints);
  if (hints.footer_rows) {
    const Footer stated = find_footer(rows, {dialect, 0, hints.footer_rows, hints.row_limit});
    if (!table.is_boxed() || stated.begin <= found.begin) return stated;
    found.content_offset.reset();
  } else if (!table.is_boxed() && !found.content_offset) {
    // A row that sums the others, which words are enough to find.
    const Dialect words{
        .delimiter = ' ', .quote = 0, .splits_at_blanks = true, .row_ends = dialect.row_ends};
    Footer sum = find_footer(
        {rows.input, rows.begin, found.begin},
        {words, table.columns, std::nullopt, hints.row_limit, /*is_list=*/false, hints.threads});
    sum.rows += found.rows;
    if (sum.has_total) return sum;
  }
  return found;
}

}  // namespace rowsort::format
