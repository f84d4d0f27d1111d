#include <algorithm>
#include <utility>

#include "base/text.h"
#include "format/text/scanner.h"

namespace rowsort::format {
namespace {

// Walks text a byte at a time, from the start of a row.
class Walker {
 public:
  enum class Event { kNone, kCellEnd, kRowEnd };

  Walker(const Dialect& dialect, std::string_view text, std::size_t begin)
      : dialect_(dialect), text_(text), next_(begin) {}

  [[nodiscard]] bool done() const { return next_ >= text_.size(); }
  // The last byte taken.
  [[nodiscard]] std::size_t at() const { return next_ - 1; }
  [[nodiscard]] bool odd_quotes() const { return odd_quotes_; }
  [[nodiscard]] std::optional<std::size_t> open_quote() const {
    return state_ == State::kQuoted ? std::optional(opened_) : std::nullopt;
  }

  Event step() {
    const char c = text_[next_++];
    if (dialect_.escape != 0 && c == dialect_.escape &&
        (state_ == State::kQuoted || !dialect_.escapes_only_in_quotes)) {
      odd_quotes_ |= state_ == State::kClosed || (state_ == State::kQuoted && !done() &&
                                                  ends_row(dialect_.row_ends, text_[next_]));
      if (!done()) take_line_feed_after(text_[next_++]);
      if (state_ != State::kQuoted) state_ = State::kBare;
      return Event::kNone;
    }
    const bool is_quote = dialect_.quote != 0 && c == dialect_.quote;
    if (state_ == State::kQuoted) {
      if (dialect_.splits_at_blanks && scanning::starts_line_end(dialect_.row_ends, text_, at())) {
        return step_outside_quotes(c);
      }
      if (is_quote) state_ = State::kClosed;
      odd_quotes_ |= ends_row(dialect_.row_ends, c);
      return Event::kNone;
    }
    if (is_quote && state_ != State::kBare) {
      if (state_ != State::kClosed) opened_ = at();
      state_ = State::kQuoted;
      return Event::kNone;
    }
    return step_outside_quotes(c);
  }

 private:
  enum class State { kRowStart, kCellStart, kBare, kQuoted, kClosed };

  void take_line_feed_after(char c) {
    if (c != '\r' || dialect_.row_ends == RowEnds::kNul) return;
    next_ += left_after(feed_size(text_.substr(at())), 1);
  }

  Event step_outside_quotes(char c) {
    if (scanning::starts_line_end(dialect_.row_ends, text_, at())) {
      take_line_feed_after(c);
      state_ = State::kRowStart;
      return Event::kRowEnd;
    }
    if (dialect_.splits_at_blanks && is_blank(c)) {
      if (state_ == State::kRowStart) return Event::kNone;
      state_ = State::kCellStart;
      const bool word_follows = !done() && scanning::starts_word(dialect_.row_ends, text_, next_);
      return word_follows ? Event::kCellEnd : Event::kNone;
    }
    if (c == dialect_.separator()) {
      state_ = State::kCellStart;
      return Event::kCellEnd;
    }
    odd_quotes_ |= state_ == State::kClosed;
    if (state_ == State::kClosed || !is_blank(c)) state_ = State::kBare;
    return Event::kNone;
  }

  const Dialect& dialect_;
  std::string_view text_;
  std::size_t next_;
  std::size_t opened_ = 0;
  State state_ = State::kRowStart;
  bool odd_quotes_ = false;
};

void drop_leading_marks(RowBatch& batch) {
  std::uint32_t kept = 0;
  for (std::uint32_t row = 1, mark = 1; row <= batch.size(); ++row) {
    std::uint32_t first = batch.marks[kept] + 1;
    while (is_blank(batch.text[first])) ++first;
    for (; mark <= batch.row_marks[row]; ++mark) {
      if (batch.marks[mark] >= first) batch.marks[++kept] = batch.marks[mark];
    }
    batch.row_marks[row] = kept;
  }
}

void join_runs_of_tabs(RowBatch& batch, std::size_t full_width) {
  std::uint32_t* const marks = batch.marks.data();
  const std::uint32_t last = batch.row_marks.back();
  std::uint32_t runs = 0;  // with no branch, the loop is vectorized
  for (std::uint32_t mark = 0; mark < last; ++mark)
    runs |= marks[mark + 1] - marks[mark] == 1 ? 1 : 0;
  if (runs == 0) return;

  std::uint32_t kept = 0;
  std::uint32_t before = marks[0];
  for (std::uint32_t row = 1, mark = 1; row <= batch.size(); ++row) {
    const std::uint32_t end = batch.row_marks[row];
    const bool is_full = end - mark + 1 == full_width && full_width > 3 &&
                         marks[mark] > before + 1 && marks[mark + 1] > marks[mark] + 1 &&
                         marks[mark + 2] > marks[mark + 1] + 1;
    for (; mark <= end; ++mark) {
      const bool is_empty = std::exchange(before, marks[mark]) + 1 == marks[mark];
      if (is_full || !is_empty || mark == end) marks[++kept] = marks[mark];
    }
    batch.row_marks[row] = kept;
  }
}

}  // namespace

void scanning::start(const ScanRange& range, RowBatch& batch) {
  batch.text = range.text.data();
  batch.marks.assign(1, range.begin - 1);
  batch.row_marks.assign(1, 0);
  batch.quotes_run_on = batch.odd_quotes = false;
  batch.too_wide = false;
}

void scanning::finish(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  std::size_t rows = std::min<std::size_t>(batch.size(), range.max_rows);
  while (rows > 0 && batch.begin(rows - 1) >= range.stop) --rows;
  if (batch.marks.size() > kMaxColumns) {
    std::size_t row = 0;
    while (row < rows && batch.width(row) <= kMaxColumns) ++row;
    batch.too_wide = row < rows || rows == 0;
    rows = row;
  }
  batch.row_marks.resize(rows + 1);
  if (dialect.skips_leading_tabs) drop_leading_marks(batch);
  if (dialect.full_width > 0) join_runs_of_tabs(batch, dialect.full_width);
}

void scan_plainly(const Dialect& dialect, const ScanRange& range, RowBatch& batch) {
  scanning::start(range, batch);
  Walker walker(dialect, range.text, range.begin);
  while (!walker.done() && batch.marks.size() - batch.row_marks.back() <= kMaxColumns) {
    const Walker::Event event = walker.step();
    if (event == Walker::Event::kNone) continue;
    batch.marks.push_back(static_cast<std::uint32_t>(walker.at()));
    if (event != Walker::Event::kRowEnd) continue;
    batch.row_marks.push_back(static_cast<std::uint32_t>(batch.marks.size() - 1));
    if (batch.size() >= range.max_rows || batch.end() >= range.stop ||
        batch.marks.size() >= range.max_marks) {
      break;
    }
  }
  batch.quotes_run_on = batch.odd_quotes = walker.odd_quotes();
  scanning::finish(dialect, range, batch);
}

std::uint32_t next_line_start(std::string_view text, std::uint32_t from, RowEnds ends) {
  if (ends != RowEnds::kAny) {
    const std::size_t end = text.find(terminator(ends), from - 1);
    return static_cast<std::uint32_t>(end == std::string_view::npos ? text.size() : end + 1);
  }
  // A block at a time, so that a text with only one of the two bytes is not searched to its end.
  constexpr std::size_t kBlock = 1024;
  for (std::size_t at = from - 1; at < text.size(); at += kBlock) {
    const std::string_view block = text.substr(at, kBlock);
    const std::size_t feed = block.find('\n');
    const std::size_t end = std::min(feed, block.substr(0, feed).find('\r'));
    if (end == std::string_view::npos) continue;
    return static_cast<std::uint32_t>(at + end +
                                      std::max<std::size_t>(feed_size(text.substr(at + end)), 1));
  }
  return static_cast<std::uint32_t>(text.size());
}

std::optional<std::size_t> find_open_quote(const Dialect& dialect, std::string_view text) {
  Walker walker(dialect, text, 0);
  while (!walker.done()) walker.step();
  return walker.open_quote();
}

}  // namespace rowsort::format
