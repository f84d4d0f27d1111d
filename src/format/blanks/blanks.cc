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
    if (!head.header) return;
    const std::string_view names = head.header->text;
    const std::string_view added = names.substr(without_added_cells(names).size());
    const auto tabs = static_cast<std::size_t>(std::ranges::count(added, '\t'));
    if (added.find(' ') == std::string_view::npos && tabs + 1 < head.width) added_ = tabs;
    Bytes text;
    text.append(head.header->text + terminator(head.dialect.row_ends));
    RowBatch header;
    scan(head.dialect, {text.view(), 0, 1, 1}, header);
    // R's short header has no name for the first column.
    name_spans_.resize(left_after(head.width, header.width(0)));
    for (std::size_t column = 0; column < header.width(0); ++column) {
      name_spans_.push_back(span_of(header, 0, column));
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

  // In output such as ps's, a word too many or too few is harmless while the keys lie under their
  // names. With no names to go by, it is harmless while the row has its keys.
  [[nodiscard]] bool is_harmless(std::size_t row) const override {
    return std::ranges::all_of(wanted_, [&](const Wanted& key) {
      if (added_ > 0 && key.column + added_ >= head_.width) return true;
      if (key.column >= batch_->width(row)) return false;
      if (key.column >= name_spans_.size()) return name_spans_.empty();
      auto [begin, end] = span_of(*batch_, row, key.column);
      if (key.column + 1 + added_ == head_.width) end = batch_->row(row).size();
      const auto [name_begin, name_end] = name_spans_[key.column];
      return begin < name_end && name_begin < end;
    });
  }

  std::vector<Span> name_spans_;
  std::size_t added_ = 0;  // columns after tabs; the one before them takes any extra words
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
