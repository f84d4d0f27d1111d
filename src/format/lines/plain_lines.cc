#include "format/lines/plain_lines.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "format/indented/indented.h"
#include "format/lines/line_values.h"
#include "format/text/colours.h"
#include "format/text/footer.h"
#include "format/text/line_format.h"

namespace rowsort::format {
namespace {

class WholeLineCutter : public CellCutter {
 public:
  WholeLineCutter(const Head& head, std::vector<Wanted> wanted)
      : head_(head), wanted_(std::move(wanted)) {}

  void start(const Window& /*window*/, const RowBatch& batch) override { batch_ = &batch; }

  std::span<const std::string_view> cut(std::size_t index) override {
    const bool untrimmed = wanted_[index].untrimmed;
    cells_.resize(batch_->size());
    for (std::size_t row = 0; row < cells_.size(); ++row) {
      cells_[row] = untrimmed ? batch_->row(row) : trim(batch_->row(row));
    }
    if (head_.has_colours && !untrimmed) colours_.strip(cells_);
    for (std::size_t row = 0; head_.leading_words > 0 && row < cells_.size(); ++row) {
      const std::string_view line = cells_[row];
      const std::size_t end = end_of_words(line, head_.leading_words);
      cells_[row] = wanted_[index].column == 0 ? line.substr(0, end) : trim(line.substr(end));
    }
    return cells_;
  }

  void shrink() override { colours_.shrink(); }

 private:
  const Head& head_;
  ColourStripper colours_;
  std::vector<Wanted> wanted_;
  const RowBatch* batch_ = nullptr;
  Buffer<std::string_view> cells_;
};

class PlainLinesFormat : public LineFormat {
 public:
  using LineFormat::LineFormat;

  [[nodiscard]] std::optional<LaterRows> find_rows(const Extent& input, const Hints& hints,
                                                   const std::string& first_name) const override {
    require_same_row_ends(head(), input, hints, first_name);
    Head later;
    later.dialect = head().dialect;
    keep_on_top(input, hints.header_rows.value_or(0), hints.row_limit, later);
    return LaterRows{later.data_begin};
  }

  [[nodiscard]] Footer find_footer(const Extent& rows, const Hints& hints) const override {
    return format::find_footer(rows,
                               {head().dialect, 0, hints.footer_rows.value_or(0), hints.row_limit});
  }

  [[nodiscard]] std::unique_ptr<CellCutter> cutter(std::vector<Wanted> wanted) const override {
    return std::make_unique<WholeLineCutter>(head(), std::move(wanted));
  }
};

}  // namespace

std::unique_ptr<const Format> open_plain_lines(Head head) {
  return make_format<PlainLinesFormat>(std::move(head));
}

}  // namespace rowsort::format
