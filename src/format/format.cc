#include "format/format.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "format/appender.h"
#include "format/text/footer.h"
#include "format/text/window.h"

namespace rowsort::format {
namespace {

// Adds a line end, if something was written and its `last` byte ends no row.
void end_row(std::optional<char> last, const Head& head, io::Output& output) {
  if (last && !ends_row(head.dialect.row_ends, *last)) output.write(head.line_end);
}

}  // namespace

Footer Format::find_footer(const Extent& rows, const Hints& hints) const {
  return format::find_footer(rows, {head().dialect, 0, footer_rows(hints), hints.row_limit});
}

std::size_t Format::own_column(std::size_t column, const std::string& name) const {
  const std::vector<std::string>& names = head().names;
  if (name.empty() || (column < names.size() && names[column] == name)) return column;
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? column : static_cast<std::size_t>(found - names.begin());
}

std::unique_ptr<CellAppender> Format::appender(std::span<const std::string> names) const {
  return std::make_unique<LineAppender>(head(), names, '\t');
}

void CellCutter::find_anomalies(std::uint64_t offset, Anomalies& found) const {
  for (std::size_t kind = 0; kind < found.size(); ++kind) {
    const auto [count, index, width] = noted_[kind];
    if (count > 0) found[kind].add({count, offset + index, width});
  }
}

void Findings::warn(const Anomaly& rows, std::string_view text) const {
  if (rows.count > 0)
    report.warnings.push_back(fmt::format("{}: {}", locate(rows.first_offset), text));
}

void TableOutput::write_top(const Margins& margins, std::span<const Edit> edits) {
  Extent top = margins.tops[0];
  copy_bytes({top.input, head_.part_begin, top.begin}, output_);  // a byte order mark
  std::optional<char> last;
  for (const auto& [offset, text, erased] : edits) {
    if (offset > top.begin) last = copy_bytes({top.input, top.begin, offset}, output_);
    top.begin = offset + erased;
    if (text.empty()) continue;
    // Whole lines may follow a last one that has no line end.
    if (is_line_end(text.back())) end_row(last, head_, output_);
    output_.write(text);
    last = text.back();
  }
  if (top.size() > 0) last = copy_bytes(top, output_);
  end_row(last, head_, output_);
  if (!keeps_later_tops_) return;
  for (const Extent& later : std::span(margins.tops).subspan(1)) {
    if (margins.on_copy) margins.on_copy(*later.input);
    copy_rows(later, head_);
  }
}

void TableOutput::write_bottom(const Margins& margins) {
  for (std::size_t i = 0; i < margins.footers.size(); ++i) {
    if (margins.on_copy) margins.on_copy(*margins.footers[i].input);
    copy_rows(margins.footers[i], *margins.footer_heads[i]);
  }
}

void TableOutput::copy_rows(const Extent& rows, const Head& head) {
  end_row(copy_bytes(rows, output_), head, output_);
}

}  // namespace rowsort::format
