#include "ops/frame.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "format/text/lines.h"
#include "plan/planner.h"

namespace rowsort::ops {
namespace {

class LineFrame : public io::Output {
 public:
  LineFrame(const Framed& table, const format::CellAppender* appender, io::Output& output)
      : table_(table), format_(*table.layout.format), output_(output) {
    const format::Margins margins = find_margins();
    remarks_ = margins.remarks.size();
    edits_ = format_.edit_top(margins);
    std::vector<format::Edit> edits = edits_;
    if (appender != nullptr) {
      const std::vector<format::Edit> headings = appender->headings(*margins.tops[0].input);
      edits.insert(edits.begin(), headings.begin(), headings.end());
      std::ranges::stable_sort(edits, {}, &format::Edit::offset);
    }
    write_first_top(margins.tops[0], edits);
    if (!format_.head().keeps_later_tops) return;
    for (const format::Extent& top : std::span(margins.tops).subspan(1)) {
      format::copy_rows(top, format_.head(), output_);
    }
  }

  void write(std::string_view rows) override { output_.write(rows); }

  void commit() override {
    const format::Margins margins = find_margins();
    // Only a merge finds remarks once the top is written.
    if (margins.remarks.size() > remarks_ && format_.edit_top(margins) != edits_) {
      fail(kInput,
           "{}: a header line stands among the records, and belongs on top. Leave out --presorted "
           "to move it there.",
           margins.remarks[0].input->name());
    }
    format_.write_bottom(margins, output_);
  }

 private:
  [[nodiscard]] format::Margins find_margins() const {
    format::Margins margins = table_.layout.margins(tune(table_.request.budget).row_limit);
    for (const format::Extent& top : margins.tops) {
      table_.remarks.append_extents(*top.input, margins.remarks);
    }
    margins.has_default_order = plan::has_default_order(format_.head(), table_.key);
    return margins;
  }

  void write_first_top(format::Extent top, std::span<const format::Edit> edits) {
    const format::Head& head = format_.head();
    format::copy_bytes({top.input, head.part_begin, top.begin}, output_);  // a byte order mark
    if (!table_.request.job.empty()) {
      top.begin = format::read_some(*top.input, 0, 64 * kKiB).find('\n') + 1;
    }
    std::optional<char> last;
    for (const auto& [offset, text, erased] : edits) {
      if (offset > top.begin) last = format::copy_bytes({top.input, top.begin, offset}, output_);
      top.begin = offset + erased;
      // Whole lines may follow a last one that has no line end.
      if (!text.empty() && is_line_end(text.back())) format::end_row(last, head, output_);
      output_.write(text);
      if (!text.empty()) last = text.back();
    }
    if (top.size() > 0) last = format::copy_bytes(top, output_);
    format::end_row(last, head, output_);
  }

  Framed table_;
  const format::Format& format_;
  io::Output& output_;
  std::size_t remarks_ = 0;
  std::vector<format::Edit> edits_;
};

}  // namespace

std::unique_ptr<io::Output> open_frame(const Framed& table, const format::Anomalies& found,
                                       const format::CellAppender* appender, io::Output& output) {
  std::vector<format::Extent> rows;
  rows.reserve(table.layout.ranges.size());
  for (const scan::InputRange& range : table.layout.ranges) rows.push_back(range.data);
  auto own = table.layout.format->row_output(rows, found, output);
  return own ? std::move(own) : std::make_unique<LineFrame>(table, appender, output);
}

}  // namespace rowsort::ops
