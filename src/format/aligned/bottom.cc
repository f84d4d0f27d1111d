#include "format/aligned/bottom.h"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.h"
#include "format/text/footer.h"
#include "format/text/lines.h"
#include "format/text/row_cursor.h"
#include "format/text/row_start.h"
#include "format/text/totals.h"

namespace rowsort::format {
namespace {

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
    char* scratch = shown_.room(cursor.text().size() + 1);
    const std::string_view line = strip_escape_codes(cursor.text(), scratch);
    const Grid& grid = *table_.grid;
    if (grid.is_rule(line)) {
      if (table_.joint == Joint::kRuleBelow && !is_closed_) below_ = {cursor.end(), lines_};
      is_closed_ = true;
      return;
    }
    const bool is_cut = !is_row_count(line) && grid.cut(line, cells_) != Cut::kNoRow;
    const std::string label = is_cut ? decoder_.decode(cells_.first_filled().substr(0, 200)) : "";
    if (is_cut && (!is_closed_ || has_total_word(label) || grid.is_surely_row(line, cells_))) {
      goes_on_ |= grid.is_wrapped(line);
      take_row(cursor, label);
      goes_on_ = grid.has_mark(line);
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
    if (table_.grid->is_boxed() && is_closed_ && notes_ <= kUsualNotes) return;
    below_.content_offset = first_note_.content_offset;
    below_.what = "the text from " + first_note_.what + " on";
  }

  const AlignedTable& table_;
  io::CellDecoder decoder_;
  bool keeps_totals_;
  Bytes shown_;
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

Footer find_aligned_footer(const AlignedTable& table, const Dialect& dialect, const Extent& rows,
                           const Hints& hints) {
  Footer found = read_bottom(table, dialect, rows, hints);
  if (hints.footer_rows) {
    const Footer stated = find_footer(rows, {dialect, 0, hints.footer_rows, hints.row_limit});
    if (!table.grid->is_boxed() || stated.begin <= found.begin) return stated;
    found.content_offset.reset();
  } else if (!table.grid->is_boxed() && !found.content_offset) {
    // A row that sums the others, which words are enough to find.
    const Dialect words{
        .delimiter = ' ', .quote = 0, .splits_at_blanks = true, .row_ends = dialect.row_ends};
    Footer sum = find_footer({rows.input, rows.begin, found.begin},
                             {words, table.columns, std::nullopt, hints.row_limit});
    sum.rows += found.rows;
    if (sum.has_total) return sum;
  }
  return found;
}

}  // namespace rowsort::format
