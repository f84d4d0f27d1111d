#include "format/delimited/cells.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "format/delimited/decimal_marks.h"
#include "format/text/printed.h"
#include "format/text/quoting.h"
#include "format/text/window.h"
#include "io/recoder.h"

namespace rowsort::format {
namespace {

class TableCutter : public MarkCutter {
 public:
  TableCutter(const Head& head, std::vector<Wanted> wanted)
      : MarkCutter(head, std::move(wanted), std::get<TableFacts>(head.facts).has_colours),
        facts_(std::get<TableFacts>(head.facts)) {
    if (!facts_.doubts_repeated_header) return;
    constexpr std::size_t kCellsCompared = 64;
    Bytes text;
    text.append(head.header->text + '\n');
    RowBatch header;
    scan(head.dialect, {text.view(), 0, 1, 1}, header);
    if (header.size() == 0) return;
    for (std::size_t i = 0; i < std::min<std::size_t>(header.width(0), kCellsCompared); ++i) {
      header_cells_.push_back(content_of(header.cell(0, i)));
    }
    const std::string delimiter(header.width(0) > 1 ? 1 : 0, head.dialect.delimiter);
    const std::string quote(is_quoted(head.dialect, text.view()) ? 0 : 1, head.dialect.quote);
    const std::array starts = {
        head.header->text.substr(0, header.cell(0, 0).size() + delimiter.size()),
        quote + header_cells_[0] + quote + delimiter};
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const std::size_t size = std::min(starts[i].size(), sizeof(std::uint64_t));
      std::memcpy(&header_prefixes_[i].bytes, starts[i].data(), size);
      std::memset(&header_prefixes_[i].mask, 0xFF, size);
    }
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    const RowBatch& batch = *batch_;
    const std::size_t rows = batch.size();
    const auto width = static_cast<std::uint32_t>(facts_.width);
    std::uint32_t differing = 0;
    for (std::size_t row = 0; row < rows; ++row) differing |= batch.width(row) ^ width;
    for (std::size_t row = 0; (differing != 0 || batch.quotes_run_on) && row < rows; ++row) {
      if (facts_.doubts_escapes && batch.row(row).find("\\\"") != std::string_view::npos &&
          (batch.width(row) != width || has_run_on(head_.dialect, batch, row))) {
        try_spark_escapes(head_, window_->text().substr(batch.begin(row)));
      }
      if (batch.odd_quotes && note_swallowed(row, offset, found[kSwallowed])) continue;
      if (batch.width(row) == width || trim(batch.row(row)).empty() || is_harmless(row)) continue;
      refuse_if_torn(row);
      found[kRagged].add({1, offset + batch.begin(row), batch.width(row)});
    }
    if (!header_cells_.empty()) find_repeated_headers(offset, found[kRepeatedHeader]);
    for (std::size_t row = 0; facts_.doubts_late_comments && row < rows; ++row) {
      if (batch.text[batch.begin(row)] == '#')
        found[kLateComment].add({1, offset + batch.begin(row)});
    }
  }

 protected:
  // Of a row that has too many cells, or too few: it lacks only cells that have no name.
  // With no header, only tabs leave no doubt about the keys.
  [[nodiscard]] virtual bool is_harmless(std::size_t row) const {
    const std::size_t width = batch_->width(row);
    const auto has_key = [width](const Wanted& key) { return key.column < width; };
    if (head_.is_list) return true;
    if (!head_.header)
      return head_.dialect.delimiter == '\t' && std::ranges::all_of(wanted_, has_key);
    const auto lacking = std::span(head_.names).subspan(std::min(width, head_.names.size()));
    return width < facts_.width && std::ranges::all_of(lacking, std::ranges::empty);
  }

  const TableFacts& facts_;

 private:
  void refuse_if_torn(std::size_t row) const {
    const std::uint32_t begin = batch_->begin(row);
    const std::uint64_t offset = window_->offset(begin);
    if (!head_.line_end.ends_with('\n') || head_.dialect.splits_at_blanks || offset == 0) return;
    if (facts_.rewriting && facts_.rewriting->ends_in_cr) return;
    const char before =
        begin > 0 ? batch_->text[begin - 1] : read_some(window_->input(), offset - 1, 1)[0];
    if (before != '\r') return;
    throw BadRow(kInput,
                 window_->locate(begin) +
                     ": this row follows a lone CR, and does not fit the table. If that CR is "
                     "part of a cell, put the cell in quotes.");
  }

  // A quote that is not closed ends at the next one, perhaps in the row below.
  bool note_swallowed(std::size_t row, std::uint64_t offset, Anomaly& found) const {
    const auto spans_lines = [](std::string_view text) {
      return text.find('\n') != std::string_view::npos || text.find('\r') != std::string_view::npos;
    };
    if (!spans_lines(batch_->row(row))) return false;
    for (std::size_t column = 0; column < batch_->width(row); ++column) {
      const std::string_view cell = trim(batch_->cell(row, column));
      if (!is_quoted(head_.dialect, cell) || !spans_lines(cell)) continue;
      const auto at = static_cast<std::uint32_t>(cell.data() - batch_->text);
      if (runs_on(head_.dialect, cell)) {
        throw BadRow(kInput,
                     fmt::format("{}: the quote that opens here ends on a later line, in the "
                                 "middle of a cell, so it has swallowed a row. {}",
                                 window_->locate(at), quote_advice(head_.dialect)));
      }
      if (batch_->width(row) == facts_.width) continue;
      found.add({1, offset + at});
      return true;
    }
    return false;
  }

  [[nodiscard]] std::string content_of(std::string_view cell) const {
    std::string scratch(cell.size(), ' ');
    char* to = scratch.data();
    return std::string(trim(unquote(head_.dialect, cell, to)));
  }

  [[nodiscard]] bool repeats_header(std::size_t row) const {
    if (batch_->width(row) != head_.header->names.size()) return false;
    for (std::size_t i = 0; i < header_cells_.size(); ++i) {
      std::string_view cell = batch_->cell(row, i);
      if (i == 0) cell = without_bom(cell);
      if (content_of(cell) != header_cells_[i]) return false;
    }
    return true;
  }

  void find_repeated_headers(std::uint64_t offset, Anomaly& found) const {
    const RowBatch& batch = *batch_;
    const auto [same, other] = header_prefixes_;
    for (std::size_t row = 0, rows = batch.size(); row < rows; ++row) {
      // A row that repeats the header starts as it does, or with a byte order mark.
      const auto word = load<std::uint64_t>(batch.text + batch.begin(row));
      if ((word & same.mask) != same.bytes && (word & other.mask) != other.bytes &&
          (word & 0xFFFFFF) != 0xBFBBEF) [[likely]] {
        continue;
      }
      if (repeats_header(row)) found.add({1, offset + batch.begin(row)});
    }
  }

  // Up to eight bytes with which a row starts.
  struct Prefix {
    std::uint64_t bytes = 0;
    std::uint64_t mask = 0;
  };
  std::array<Prefix, 2> header_prefixes_;  // as it is, and with the other quoting
  std::vector<std::string> header_cells_;  // the first few, undecoded
};

// For one of several unlike inputs, whose keys must read as the others' do.
class UnlikeCutter : public TableCutter {
 public:
  UnlikeCutter(const Head& head, std::vector<Wanted> wanted)
      : TableCutter(head, std::move(wanted)), plan_(facts_.rewriting.value()) {
    if (plan_.recodes_keys) recoder_.emplace(plan_.from, plan_.to);
    for (std::size_t i = 0; i < wanted_.size(); ++i) {
      if (MarkUse::is_guess(mark_of(i))) guessed_.push_back(wanted_[i].column);
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const std::span<const std::string_view> own = TableCutter::cut(index);
    const bool has_commas = MarkUse::is_comma(mark_of(index));
    if (!recoder_ && !has_commas) return own;
    cells_.clear();
    cells_.append(own);
    // A byte takes up to three in UTF-8.
    const std::size_t room = std::size_t{recoder_ ? 3U : 1U} * (batch_->end() - batch_->begin(0));
    if (has_commas) respell_with_points(cells_, respelt_.room(room));
    if (recoder_) recode_cells(recoded_.room(room));
    return cells_;
  }

  void find_anomalies(std::uint64_t offset, Anomalies& found) const override {
    TableCutter::find_anomalies(offset, found);
    find_unplaced(offset, found[kUnplaced]);
    for (std::size_t row = 0; !guessed_.empty() && row < batch_->size(); ++row) {
      const auto is_doubtful = [&](std::size_t column) {
        if (column >= batch_->width(row)) return false;
        const std::string_view cell = trim(batch_->cell(row, column));
        const bool has_quotes = cell.size() > 1 && is_quoted(head_.dialect, cell);
        return has_doubtful_mark(has_quotes ? cell.substr(1, cell.size() - 2) : cell);
      };
      if (std::ranges::none_of(guessed_, is_doubtful)) continue;
      return found[kDoubtfulMark].add({1, offset + batch_->begin(row)});
    }
  }

  void shrink() override {
    TableCutter::shrink();
    respelt_.release();
    recoded_.release();
  }

 private:
  // Cells in last columns that have no name, and were empty in the first rows.
  void find_unplaced(std::uint64_t offset, Anomaly& found) const {
    for (std::size_t column = plan_.places.size(); column < facts_.width; ++column) {
      for (std::size_t row = 0; row < batch_->size(); ++row) {
        if (column >= batch_->width(row) || trim(batch_->cell(row, column)).empty()) continue;
        found.add({1, offset + batch_->begin(row)});
      }
    }
  }

  [[nodiscard]] char mark_of(std::size_t index) const {
    const Wanted& wanted = wanted_[index];
    const bool is_known = wanted.finds_mark && wanted.column < plan_.decimal_marks.size();
    return is_known ? plan_.decimal_marks[wanted.column] : MarkUse::kNone;
  }

  // A cell that cannot be is refused when its row is rewritten.
  void recode_cells(char* to) {
    for (std::string_view& cell : cells_) {
      const std::string_view text = recoder_.value().recode(cell).value_or(cell);
      cell = {to, text.copy(to, text.size())};
      to += cell.size();
    }
  }

  const Rewriting& plan_;
  std::optional<io::CellRecoder> recoder_;
  std::vector<std::size_t> guessed_;  // the wanted columns whose decimal mark is
  Buffer<std::string_view> cells_;
  Bytes respelt_;
  Bytes recoded_;
};

class WordCutter : public TableCutter {
 public:
  WordCutter(const Head& head, std::vector<Wanted> wanted) : TableCutter(head, std::move(wanted)) {
    const std::string& line =
        head.header && facts_.padded_line.empty() ? head.header->text : facts_.padded_line;
    if (line.empty()) return;
    const std::string_view added = std::string_view(line).substr(without_added_cells(line).size());
    const auto tabs = static_cast<std::size_t>(std::ranges::count(added, '\t'));
    if (head.header && added.find(' ') == std::string_view::npos && tabs + 1 < facts_.width)
      added_ = tabs;
    Bytes text;
    text.append(line + terminator(head.dialect.row_ends));
    RowBatch words;
    scan(head.dialect, {text.view(), 0, 1, 1}, words);
    if (words.size() == 0) return;
    // R's short header has no name for the first column.
    if (head.header) spans_.resize(left_after(facts_.width, words.width(0)));
    for (std::size_t column = 0; column < words.width(0); ++column) {
      spans_.push_back(span_of(words, 0, column));
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const Wanted& wanted = wanted_[index];
    const std::size_t last = facts_.width - 1 - added_;
    if (wanted.column < last || wanted.column >= facts_.width) return TableCutter::cut(index);
    const std::span<std::string_view> cells =
        cut_each(wanted, added_ == 0 || wanted.column == last);
    for (std::size_t row = 0; added_ > 0 && row < cells.size(); ++row) {
      if (wanted.column == last) {
        cells[row] = trim(without_added_cells(cells[row]));
      } else if (batch_->width(row) != facts_.width) {
        cells[row] = added_cell(batch_->row(row), wanted.column - last - 1);
      }
    }
    return cells;
  }

 private:
  // Where a word lies in its row.
  using Span = std::pair<std::size_t, std::size_t>;

  static Span span_of(const RowBatch& batch, std::size_t row, std::size_t column) {
    const std::string_view word = trim(batch.cell(row, column));
    const auto begin = static_cast<std::size_t>(word.data() - batch.row(row).data());
    return {begin, begin + word.size()};
  }

  // A cell that holds a blank leaves its second word to the left of the next column.
  [[nodiscard]] bool has_word_left_of_column(std::size_t row, std::size_t last_column) const {
    const std::size_t end =
        std::min<std::size_t>({last_column + 1, batch_->width(row), spans_.size() - added_});
    for (std::size_t column = 1; column < end; ++column) {
      if (span_of(*batch_, row, column).second <= spans_[column].first) return true;
    }
    return false;
  }

  // In output such as ps's, a word too many or too few is harmless while each key is the word under
  // its name, or one that a long cell has pushed to the right.
  [[nodiscard]] bool lies_under_name(std::size_t row, const Wanted& key) const {
    if (added_ > 0 && key.column + added_ >= facts_.width) return true;
    if (key.column >= std::min<std::size_t>(batch_->width(row), spans_.size())) return false;
    if (!facts_.padded_line.empty() && batch_->width(row) > facts_.width) {
      return !has_word_left_of_column(row, key.column + 1);
    }
    auto [begin, end] = span_of(*batch_, row, key.column);
    if (key.column + 1 + added_ == facts_.width) end = batch_->row(row).size();
    return begin < spans_[key.column].second && spans_[key.column].first < end;
  }

  // With no names to go by, a row is harmless while it has its keys.
  [[nodiscard]] bool is_harmless(std::size_t row) const override {
    if (head_.is_list) return true;
    const bool may_be_aligned = !facts_.padded_line.empty() && !facts_.is_retry;
    const bool is_fine = std::ranges::all_of(wanted_, [&](const Wanted& key) {
      if (head_.header) return lies_under_name(row, key);
      return key.column < batch_->width(row) &&
             !(may_be_aligned && has_word_left_of_column(row, key.column + 1));
    });
    if (!is_fine && may_be_aligned) throw Misread();
    return is_fine;
  }

  std::vector<Span> spans_;  // of the header's words, or else of those of a padded row
  std::size_t added_ = 0;    // columns after tabs; the one before them takes any extra words
};

}  // namespace

std::unique_ptr<CellCutter> make_table_cutter(const Head& head, std::vector<Wanted> wanted) {
  if (head.dialect.splits_at_blanks) return std::make_unique<WordCutter>(head, std::move(wanted));
  if (std::get<TableFacts>(head.facts).rewriting) {
    return std::make_unique<UnlikeCutter>(head, std::move(wanted));
  }
  return std::make_unique<TableCutter>(head, std::move(wanted));
}

void try_spark_escapes(const Head& head, std::string_view text) {
  RowBatch scratch;
  const std::size_t size = regular_row_size(with_spark_escapes(head.dialect), text,
                                            std::get<TableFacts>(head.facts).width, scratch);
  if (text.substr(0, size).find("\\\"") != std::string_view::npos) {
    throw Misread{"Use --escape '\\' if quotes are escaped in this table"};
  }
}

std::string quote_advice(const Dialect& dialect) {
  return fmt::format(
      "Close it, or use {}--quote none if quotes are ordinary characters in this table.",
      dialect.escape == 0 ? "--escape '\\' if they are escaped, or " : "");
}

void MarkCutter::prepare() {
  cells_.resize(batch_->size());
  // Only the part that is used becomes resident.
  scratch_.reserve(batch_->end() - batch_->begin(0));
}

std::string_view MarkCutter::clean(std::string_view cell, const Wanted& wanted) {
  // Blanks that the dialect passes over are not the cell's.
  const Dialect& dialect = head_.dialect;
  if (dialect.splits_at_blanks) cell = trim(cell);
  if (dialect.skips_leading_tabs || dialect.full_width > 0)
    cell.remove_prefix(cell.substr(0, indent_of(cell)).rfind('\t') + 1);
  cell = unquote(dialect, cell, next_scratch_);
  return wanted.untrimmed ? cell : trim(cell);
}

std::span<const std::string_view> MarkCutter::cut(std::size_t index) {
  const Wanted& wanted = wanted_[index];
  if (head_.dialect.escape != 0 || has_colours_) return cut_each(wanted, false);
  next_scratch_ = scratch_.data();
  const char* const text = batch_->text;
  const std::uint32_t* const marks = batch_->marks.data();
  const std::uint32_t* const row_marks = batch_->row_marks.data();
  std::string_view* const cells = cells_.data();
  const std::size_t column = wanted.column;
  const char quote = head_.dialect.quote;
  for (std::size_t row = 0, rows = cells_.size(); row < rows; ++row) {
    const std::size_t mark = row_marks[row] + column;
    if (mark >= row_marks[row + 1]) [[unlikely]] {
      cells[row] = absent();
      continue;
    }
    const std::uint32_t begin = marks[mark] + 1;
    std::uint32_t end = marks[mark + 1];
    if (begin == end) [[unlikely]] {
      cells[row] = absent();
      continue;
    }
    end -= load<std::uint16_t>(text + end - 1) == 0x0A0D ? 1 : 0;  // CRLF
    cells[row] = {text + begin, end - begin};
    const auto first = static_cast<unsigned char>(text[begin]);
    if (first <= ' ' || text[begin] == quote || static_cast<unsigned char>(text[end - 1]) <= ' ') {
      cells[row] = clean(batch_->between(mark, mark + 1), wanted);
    }
  }
  return cells_;
}

std::span<std::string_view> MarkCutter::cut_each(const Wanted& wanted, bool takes_rest) {
  next_scratch_ = scratch_.data();
  for (std::size_t row = 0; row < cells_.size(); ++row) {
    const std::size_t mark = batch_->row_marks[row] + wanted.column;
    const std::size_t last = batch_->row_marks[row + 1];
    cells_[row] =
        mark < last ? clean(batch_->between(mark, takes_rest ? last : mark + 1), wanted) : absent();
  }
  if (has_colours_ && !wanted.untrimmed) strip_colours(cells_, uncoloured_);
  return cells_;
}

}  // namespace rowsort::format
