#include "format/text/footer.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "format/text/blank_tail.h"
#include "format/text/row_cursor.h"
#include "format/text/scanner.h"
#include "format/text/totals.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

std::string_view first_filled_cell(RowCursor& row) {
  for (std::size_t column = 0; column < row.width(); ++column) {
    if (const auto cell = row.cell(column); !cell.empty()) return cell;
  }
  return {};
}

// Whether a row's only filled cell is more likely a note than data that lacks its other cells.
bool reads_as_note(std::string_view cell, std::size_t width) {
  const bool is_marked = cell.find_first_of("*_=#") == 0 || cell.starts_with("--") ||
                         cell.starts_with("©") || cell.find(": ") != std::string_view::npos;
  const auto blanks = std::ranges::count(cell, ' ');
  return is_marked || (width == 1 ? blanks > 0 : blanks > 2 && cell.ends_with('.'));
}

// Follows the footer that the rows so far would have, were they the last.
class FooterTracker {
 public:
  FooterTracker(const Extent& rows, const FooterSearch& search)
      : search_(search), decoder_(rows.input->encoding()), blanks_{rows.begin, 0} {}

  void take(RowCursor& row) {
    ++rows_;
    const std::string_view first = first_filled_cell(row);
    if (first.empty() || trim(row.text()) == "```" || trim(row.text()) == "~~~") return;
    const std::string label = decoder_.decode(first.substr(0, 200));
    const bool is_lone = search_.width > 1 && row.filled(2) == 1;
    const bool is_statistic = search_.width > 1 && !search_.is_list && names_statistic(label);
    const bool goes_on = state_ == kTotals || (state_ == kStatistic && label != last_label_);
    if (has_footer() && is_lone) {
      state_ = kNotes;
    } else if ((search_.width > 0 && is_total_label(label)) || (is_statistic && goes_on) ||
               (state_ == kTotals && (names_charge(label) || has_total_word(label)))) {
      if (!goes_on) open(row, "the " + in_quotes(label) + " row", true);
      state_ = kTotals;
    } else if (is_statistic && !is_lone) {
      open(row, "the " + in_quotes(label) + " row", true);
      state_ = kStatistic;
      has_data_ |= label == std::exchange(last_label_, label);
    } else if (is_lone && has_data_ && !search_.dialect.splits_at_blanks &&
               (blanks_.begin < row.begin() || reads_as_note(label, row.width()))) {
      open(row, "the note " + in_quotes(label), false);
      state_ = kNotes;
    } else {
      state_ = kData;
      has_data_ |= !is_lone;
    }
    blanks_ = {row.end(), rows_};
  }

  // Until a row of data has been seen, the footer may start higher up.
  [[nodiscard]] bool has_data() const { return has_data_; }

  [[nodiscard]] Footer footer() const {
    Footer found = has_footer() ? opened_ : blanks_;
    found.rows = rows_ - found.rows;
    return found;
  }

 private:
  // A lone statistic is data, and several are totals.
  enum State { kData, kStatistic, kTotals, kNotes };

  [[nodiscard]] bool has_footer() const { return state_ == kTotals || state_ == kNotes; }

  // A footer starts with the blank rows above it.
  void open(const RowCursor& row, std::string what, bool is_total) {
    opened_ = {blanks_.begin, blanks_.rows, row.begin(), std::move(what), is_total};
  }

  const FooterSearch& search_;
  io::CellDecoder decoder_;
  State state_ = kData;
  bool has_data_ = false;
  std::string last_label_;
  std::uint64_t rows_ = 0;
  // In these two, `rows` counts those before them.
  Footer blanks_;
  Footer opened_;
};

// One way to read the end of the input: from `begin`, which is inside quotes or not.
class Tail {
 public:
  Tail(const Extent& extent, bool is_whole, bool in_quotes, const FooterSearch& search)
      : extent_(extent), is_whole_(is_whole), in_quotes_(in_quotes), search_(search) {}

  // Empty if it has too few rows to tell. Throws if it cannot be read as rows.
  [[nodiscard]] std::optional<Footer> footer() const {
    if (search_.rows) return last_rows(*search_.rows);
    FooterTracker tracker(extent_, search_);
    for (RowCursor row = open(); row.next();) tracker.take(row);
    return is_whole_ || tracker.has_data() ? std::optional(tracker.footer()) : std::nullopt;
  }

 private:
  [[nodiscard]] RowCursor open() const {
    RowCursor cursor(search_.dialect, extent_, search_.row_limit);
    cursor.leave_faults_unplaced();
    if (in_quotes_) {
      cursor.start_in_quotes();
      cursor.next();
    }
    return cursor;
  }

  [[nodiscard]] std::optional<Footer> last_rows(std::uint64_t wanted) const {
    std::uint64_t rows = 0;
    for (RowCursor row = open(); row.next();) ++rows;
    if (rows < wanted && !is_whole_) return std::nullopt;
    if (rows <= wanted && is_whole_) return Footer{extent_.begin, rows};
    RowCursor row = open();
    for (std::uint64_t i = 0; i <= rows - wanted; ++i) row.next();
    return Footer{row.begin(), wanted};
  }

  Extent extent_;
  bool is_whole_;
  bool in_quotes_;
  const FooterSearch& search_;
};

// What each way of reading that works says about the footer.
class Answers {
 public:
  void ask(const Tail& tail) {
    // A failure means that this is not how the rows lie, or that the table is broken.
    try_rows([&] { answers_.push_back(tail.footer()); });
  }

  [[nodiscard]] std::optional<Footer> agreed(const Footer& none) const {
    if (answers_.empty()) return none;
    return answers_.front() == answers_.back() ? answers_.front() : std::nullopt;
  }

 private:
  std::vector<std::optional<Footer>> answers_;
};

// The first line start in the `reach` bytes before the end that no escape character precedes.
std::optional<std::uint64_t> line_start_within(const Extent& rows, std::uint64_t reach,
                                               const Dialect& dialect) {
  const char escape = dialect.escape;
  constexpr std::uint64_t kBlock = 64 * kKiB;
  for (std::uint64_t from = rows.end - reach; from < rows.end - reach / 2; from += kBlock - 3) {
    const std::string text = read_some(*rows.input, from, std::min(rows.end - from, kBlock));
    for (std::uint32_t at = next_line_start(text, 3, dialect.row_ends); at < text.size();
         at = next_line_start(text, at + 1, dialect.row_ends)) {
      if (escape == 0 || (text[at - 2] != escape && text[at - 3] != escape)) return from + at;
    }
  }
  return std::nullopt;
}

// Spares most tables a reading that fails.
bool may_close_quote(const Extent& tail, char quote) {
  return quote != 0 &&
         (tail.size() > 8 * kKiB ||
          read_some(*tail.input, tail.begin, tail.size()).find(quote) != std::string::npos);
}

Footer read_end(const Extent& rows, const FooterSearch& search) {
  Footer none{rows.end, 0};
  for (std::uint64_t reach = 2 * kKiB; reach < rows.size(); reach *= 4) {
    const auto start = line_start_within(rows, reach, search.dialect);
    if (!start) continue;
    // The line end before `start` is either inside quotes or not, so one of the two is the truth.
    Answers answers;
    answers.ask(Tail({rows.input, *start, rows.end}, false, false, search));
    if (!search.dialect.splits_at_blanks &&
        may_close_quote({rows.input, *start, rows.end}, search.dialect.quote)) {
      answers.ask(Tail({rows.input, *start - 1, rows.end}, false, true, search));
    }
    if (const auto footer = answers.agreed(none)) return *footer;
  }
  Answers answers;
  answers.ask(Tail(rows, true, false, search));
  return answers.agreed(none).value_or(none);
}

// Adds the last rows of data to the footer, while their signs make them totals.
void add_totals(Extent data, FooterSearch search, Footer& footer) {
  constexpr std::uint64_t kRowsTried = 12;
  constexpr std::uint64_t kMaxRowBytesTried = 16 * kKiB;
  constexpr int kMaxTotals = 4;
  for (int found = 0; found < kMaxTotals && data.size() > 0; ++found) {
    search.rows = 1;
    const std::uint64_t last = read_end(data, search).begin;
    if (data.end - last > kMaxRowBytesTried) return;
    search.rows = kRowsTried;
    TotalSigns signs;
    try_rows([&] {
      signs =
          find_total_signs(search.dialect, data, read_end(data, search).begin, search.row_limit);
    });
    if (!signs.suffice()) return;
    const bool is_summed = signs.has_sum && !data.input->has_gaps();
    footer = {
        last, footer.rows + 1, last,
        is_summed ? "this row, which sums those above it," : "this row, which looks like a total,",
        true};
    // A command's total, such as wc's, leaves no doubt.
    if ((search.dialect.splits_at_blanks || search.is_list) && is_summed)
      footer.content_offset.reset();
    data.end = last;
  }
}

}  // namespace

Footer find_footer(const Extent& rows, const FooterSearch& search) {
  if (search.rows == 0) return {rows.end, 0};
  const Footer blanks = search.rows ? Footer{rows.end, 0} : find_blank_tail(rows, search.dialect);
  Footer footer = read_end({rows.input, rows.begin, blanks.begin}, search);
  footer.rows += blanks.rows;
  if (!search.rows && search.width > 1) {
    add_totals({rows.input, rows.begin, footer.begin}, search, footer);
  }
  return footer;
}

}  // namespace rowsort::format
