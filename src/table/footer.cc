#include "table/footer.h"

#include <algorithm>
#include <array>
#include <deque>

#include "base/text.h"
#include "table/lines.h"
#include "table/row_cursor.h"
#include "table/row_start.h"

namespace rowsort::table {
namespace {

constexpr std::size_t kMostNotes = 5;

bool is_total_word(std::string_view cell) {
  constexpr std::array<std::string_view, 4> kWords = {"total", "totals", "grand total", "sum"};
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return std::ranges::any_of(kWords, [&](auto word) { return equal_without_case(cell, word); });
}

std::string_view first_filled_cell(RowCursor& row) {
  for (std::size_t column = 0; column < row.width(); ++column) {
    if (const auto cell = row.cell(column); !cell.empty()) return cell;
  }
  return {};
}

// One way to read the end of the input: from `begin`, which is inside quotes or not.
class Tail {
 public:
  Tail(const Extent& extent, bool is_whole, bool in_quotes, const FooterSearch& search)
      : extent_(extent), is_whole_(is_whole), in_quotes_(in_quotes), search_(search) {}

  // Empty if it has too few rows to tell. Throws if it cannot be read as rows.
  [[nodiscard]] std::optional<Footer> footer() const {
    return search_.rows ? last_rows(*search_.rows) : detect();
  }

 private:
  // A row with content, as a footer that starts with the blank rows above it.
  struct Candidate {
    Footer footer;  // `rows` counts those before it, until the end is known
    bool is_note = false;
  };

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

  [[nodiscard]] std::optional<Footer> detect() const {
    std::deque<Candidate> last;
    Footer blanks{extent_.begin, 0};
    std::uint64_t rows = 0;
    for (RowCursor row = open(); row.next();) {
      ++rows;
      const std::string_view first = first_filled_cell(row);
      if (first.empty() || trim(row.text()) == "```" || trim(row.text()) == "~~~") continue;
      if (is_total_word(first) && !search_.dialect.json_lines) {
        blanks.total_offset = row.begin();
        blanks.total_word = first;
      }
      last.push_back({std::move(blanks), search_.width > 1 && row.filled(2) == 1});
      if (last.size() > kMostNotes + 2) last.pop_front();
      blanks = {row.end(), rows};
    }
    // The first candidate may have blank rows above it that the tail lacks.
    if (!is_whole_) {
      if (last.empty()) return std::nullopt;
      last.pop_front();
    }
    std::optional<Footer> footer = choose(last, blanks);
    if (footer) footer->rows = rows - footer->rows;
    return footer;
  }

  [[nodiscard]] std::optional<Footer> choose(const std::deque<Candidate>& last,
                                             const Footer& blanks) const {
    std::size_t notes = 0;
    for (auto row = last.rbegin(); row != last.rend(); ++row) {
      if (row->footer.total_offset) return row->footer;
      if (!row->is_note || ++notes > kMostNotes) return blanks;
    }
    return is_whole_ ? std::optional(blanks) : std::nullopt;
  }

  Extent extent_;
  bool is_whole_;
  bool in_quotes_;
  const FooterSearch& search_;
};

// What each way of reading that works says about the footer.
class Verdicts {
 public:
  void ask(const Tail& tail) {
    // A failure means that this is not how the rows lie, or that the table is broken.
    try_rows([&] { verdicts_.push_back(tail.footer()); });
  }

  [[nodiscard]] std::optional<Footer> agreed(const Footer& none) const {
    if (verdicts_.empty()) return none;
    return verdicts_.front() == verdicts_.back() ? verdicts_.front() : std::nullopt;
  }

 private:
  std::vector<std::optional<Footer>> verdicts_;
};

// The first line start in the `reach` bytes before the end that no escape character precedes.
std::optional<std::uint64_t> line_start_within(const Extent& rows, std::uint64_t reach,
                                               char escape) {
  const std::uint64_t from = rows.end - reach;
  const std::string text = read_some(*rows.input, from, std::min(reach, 64 * kKiB));
  for (std::uint32_t at = next_line_start(text, 3); at < text.size();
       at = next_line_start(text, at + 1)) {
    if (escape == 0 || (text[at - 2] != escape && text[at - 3] != escape)) return from + at;
  }
  return std::nullopt;
}

}  // namespace

Footer find_footer(const Extent& rows, const FooterSearch& search) {
  Footer none{rows.end, 0};
  if (search.rows == 0) return none;
  for (std::uint64_t reach = 2 * kKiB; reach < rows.size(); reach *= 4) {
    const auto start = line_start_within(rows, reach, search.dialect.escape);
    if (!start) continue;
    // The line end before `start` is either inside quotes or not, so one of the two is the truth.
    Verdicts verdicts;
    verdicts.ask(Tail({rows.input, *start, rows.end}, false, false, search));
    if (search.dialect.quote != 0) {
      verdicts.ask(Tail({rows.input, *start - 1, rows.end}, false, true, search));
    }
    if (const auto footer = verdicts.agreed(none)) return *footer;
  }
  Verdicts verdicts;
  verdicts.ask(Tail(rows, true, false, search));
  return verdicts.agreed(none).value_or(none);
}

}  // namespace rowsort::table
