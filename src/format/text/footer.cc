#include "format/text/footer.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "base/text.h"
#include "format/text/row_cursor.h"
#include "format/text/scanner.h"
#include "format/text/totals.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

// Whether all but its last byte are delimiters and line ends. With no branch, it becomes vectors.
bool is_blank_block(std::string_view block, char delimiter) {
  std::uint8_t others = 0;
  for (std::size_t i = 0; i + 1 < block.size(); ++i) {
    const char c = block[i];
    const int is_return = int{c == '\r'} & int{block[i + 1] == '\n'};
    others |= 1 ^ (int{c == delimiter} | int{c == '\n'} | is_return);
  }
  return others == 0;
}

// Some of the blank rows with which `rows` end: nearly all, if there are very many. A spreadsheet
// may save a million rows of nothing but delimiters, and this passes over them quickly.
Footer find_blank_tail(const Extent& rows, const Dialect& dialect) {
  Footer found{rows.end, 0};
  if (dialect.row_ends == RowEnds::kNul) return found;
  Bytes block;
  for (std::uint64_t size = 2 * kKiB; found.begin - rows.begin > size;
       size = std::min(4 * size, 128 * kKiB)) {
    block.resize(size);
    rows.input->read_at(found.begin - size, block);
    const std::string_view text = block.view();
    // The first line end may be escaped, so only the second surely ends a row.
    const std::size_t second = text.find('\n', text.find('\n') + 1);
    if (text.back() != '\n' || second >= size - 1 || !is_blank_block(text, dialect.delimiter))
      break;
    found.rows += std::ranges::count(text.substr(second + 1), '\n');
    found.begin -= size - second - 1;
  }
  return found;
}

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

// Where the end of some rows is read from.
enum class Start { kFirstRow, kLaterRow, kInQuotes };

// Empty if `tail` has too few rows to tell. Throws if it cannot be read as rows.
std::optional<Footer> read_tail(const Extent& tail, Start start, const FooterSearch& search) {
  const auto open = [&] {
    RowCursor cursor(search.dialect, tail, search.row_limit);
    cursor.leave_faults_unplaced();
    if (start == Start::kInQuotes) {
      cursor.start_in_quotes();
      cursor.next();
    }
    return cursor;
  };
  const bool is_whole = start == Start::kFirstRow;
  if (!search.rows) {
    FooterTracker tracker(tail, search);
    for (RowCursor row = open(); row.next();) tracker.take(row);
    return is_whole || tracker.has_data() ? std::optional(tracker.footer()) : std::nullopt;
  }
  std::uint64_t rows = 0;
  for (RowCursor row = open(); row.next();) ++rows;
  if (rows < *search.rows) return is_whole ? std::optional(Footer{tail.begin, rows}) : std::nullopt;
  RowCursor row = open();
  for (std::uint64_t i = 0; i <= rows - *search.rows; ++i) row.next();
  return Footer{row.begin(), *search.rows};
}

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
  const Dialect& dialect = search.dialect;
  std::vector<std::optional<Footer>> answers;
  const auto read_from = [&](std::uint64_t begin, Start start) {
    // A failure means that this is not how the rows lie, or that the table is broken.
    try_rows([&] { answers.push_back(read_tail(rows.from(begin), start, search)); });
  };
  for (std::uint64_t reach = 2 * kKiB; reach < rows.size(); reach *= 4) {
    const auto begin = line_start_within(rows, reach, dialect);
    if (!begin) continue;
    // The line end before `begin` is either inside quotes or not, so one of the two is the truth.
    read_from(*begin, Start::kLaterRow);
    if (!dialect.splits_at_blanks && may_close_quote(rows.from(*begin), dialect.quote)) {
      read_from(*begin - 1, Start::kInQuotes);
    }
    if (answers.empty()) return {rows.end, 0};
    if (const auto& first = answers.front(); first && first == answers.back()) return *first;
    answers.clear();
  }
  read_from(rows.begin, Start::kFirstRow);
  return answers.empty() ? Footer{rows.end, 0} : answers.front().value();
}

// Adds the last rows of data to the footer, while their signs make them totals. Returns whether the
// rows end in a total or in a total's word, as they do if they have subtotals.
bool add_totals(Extent data, FooterSearch search, Footer& footer) {
  constexpr std::uint64_t kRowsTried = 12;
  constexpr std::uint64_t kMaxRowBytesTried = 16 * kKiB;
  constexpr int kMaxTotals = 4;
  for (int found = 0; found < kMaxTotals && data.size() > 0; ++found) {
    search.rows = 1;
    const std::uint64_t last = read_end(data, search).begin;
    if (data.end - last > kMaxRowBytesTried) break;
    search.rows = kRowsTried;
    TotalSigns signs;
    try_rows([&] {
      signs = find_total_signs(search.dialect, data, read_end(data, search).begin, search.row_limit,
                               search.threads);
    });
    if (!signs.suffice()) return footer.has_total || signs.has_word;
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
  return footer.has_total;
}

}  // namespace

Footer find_footer(const Extent& rows, const FooterSearch& search) {
  if (search.rows == 0) return {rows.end, 0};
  const Footer blanks = search.rows ? Footer{rows.end, 0} : find_blank_tail(rows, search.dialect);
  Footer footer = read_end({rows.input, rows.begin, blanks.begin}, search);
  footer.rows += blanks.rows;
  const auto data = [&] { return Extent{rows.input, rows.begin, footer.begin}; };
  if (!search.rows && search.width > 1 && add_totals(data(), search, footer)) {
    try_rows([&] { footer.subtotal = find_subtotal(search.dialect, data(), search.row_limit); });
  }
  return footer;
}

}  // namespace rowsort::format
