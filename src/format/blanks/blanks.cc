#include "format/blanks/blanks.h"

#include <algorithm>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "format/delimited/cells.h"
#include "format/delimited/delimited.h"
#include "format/indented/indented.h"
#include "format/text/added_cells.h"

namespace rowsort::format {
namespace {

class WordCutter : public DelimitedCutter {
 public:
  WordCutter(const Head& head, std::vector<Wanted> wanted)
      : DelimitedCutter(head, std::move(wanted)) {
    const std::string& line =
        head.header && head.padded_line.empty() ? head.header->text : head.padded_line;
    if (line.empty()) return;
    const std::string_view added = std::string_view(line).substr(without_added_cells(line).size());
    const auto tabs = static_cast<std::size_t>(std::ranges::count(added, '\t'));
    if (head.header && added.find(' ') == std::string_view::npos && tabs + 1 < head.width)
      added_ = tabs;
    Bytes text;
    text.append(line + terminator(head.dialect.row_ends));
    RowBatch words;
    scan(head.dialect, {text.view(), 0, 1, 1}, words);
    if (words.size() == 0) return;
    // R's short header has no name for the first column.
    if (head.header) spans_.resize(left_after(head.width, words.width(0)));
    for (std::size_t column = 0; column < words.width(0); ++column) {
      spans_.push_back(span_of(words, 0, column));
    }
  }

  std::span<const std::string_view> cut(std::size_t index) override {
    const Wanted& wanted = wanted_[index];
    const std::size_t last = head_.width - 1 - added_;
    if (wanted.column < last || wanted.column >= head_.width) return DelimitedCutter::cut(index);
    const std::span<std::string_view> cells =
        cut_each(wanted, added_ == 0 || wanted.column == last);
    for (std::size_t row = 0; added_ > 0 && row < cells.size(); ++row) {
      if (wanted.column == last) {
        cells[row] = trim(without_added_cells(cells[row]));
      } else if (batch_->width(row) != head_.width) {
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
    if (added_ > 0 && key.column + added_ >= head_.width) return true;
    if (key.column >= std::min<std::size_t>(batch_->width(row), spans_.size())) return false;
    if (!head_.padded_line.empty() && batch_->width(row) > head_.width) {
      return !has_word_left_of_column(row, key.column + 1);
    }
    auto [begin, end] = span_of(*batch_, row, key.column);
    if (key.column + 1 + added_ == head_.width) end = batch_->row(row).size();
    return begin < spans_[key.column].second && spans_[key.column].first < end;
  }

  // With no names to go by, a row is harmless while it has its keys.
  [[nodiscard]] bool is_harmless(std::size_t row) const override {
    if (head_.is_list) return true;
    const bool may_be_aligned = !head_.padded_line.empty() && !head_.is_retry;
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

class BlanksFormat : public DelimitedFormat {
 public:
  using DelimitedFormat::DelimitedFormat;

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<WordCutter>(head(), std::move(wanted));
  }

 private:
  [[nodiscard]] Terms terms() const override { return {"word", "--delimiter"}; }
};

}  // namespace

std::unique_ptr<const Format> open_blanks(Head head) {
  return make_format<BlanksFormat>(std::move(head));
}

}  // namespace rowsort::format
