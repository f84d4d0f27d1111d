#include "table/text_writer.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/window.h"
#include "table/planner.h"

namespace rowsort::table {

std::unique_ptr<format::CellAppender> make_appender(const ops::Selection& selection,
                                                    const Layout& layout) {
  const format::Head& head = layout.format->head();
  io::Encoding encoding = layout.encoding;
  // That is how such a header's names are read.
  if (encoding == io::Encoding() && head.header && !is_utf8(head.header->text)) {
    encoding = io::named_encoding("windows-1252");
  }
  std::vector<std::string> names;
  for (const auto& [option, name] :
       {std::pair("count", selection.count), std::pair("rank", selection.rank)}) {
    if (name.empty()) continue;
    if (std::ranges::find(head.names, trim(name)) != head.names.end()) {
      fail(kUsage, "{}: there is already a column {}. Name the new one with --{}=NAME.",
           layout.first_name, in_quotes(name), option);
    }
    auto stored = io::as_in_input(name, encoding);
    if (!stored) {
      fail(kUsage, "{}: {} cannot be written in {}. Give --{} another name.", layout.first_name,
           in_quotes(name), encoding.name, option);
    }
    names.push_back(std::move(*stored));
  }
  return names.empty() ? nullptr : layout.format->appender(names);
}

void RowWriter::commit(const sorting::SortedRows& rows) {
  if (!appender_) return rows_output_->write(rows.bytes);
  const auto begin = static_cast<std::uint32_t>(rows.bytes.data() - rows.origin);
  appender_->append({rows.origin, begin, {rows.ends, rows.size}, rows.numbers}, *rows_output_);
}

void TableWriter::start(std::optional<std::uint64_t> bytes) {
  const std::vector<TextSource>& sources = table_.layout.sources;
  if (bytes && format_.head().part_begin == 0) output_.expect(sources.front().begin + *bytes);

  const format::Margins margins = find_margins();
  const format::Extent& top = margins.tops[0];
  std::vector<format::Edit> edits;
  if (appender_ != nullptr) edits = appender_->headings(*top.input);
  if (!table_.request.job.empty()) {
    // The header is the translation's own.
    const std::size_t size = format::read_some(*top.input, 0, 64 * kKiB).find('\n') + 1;
    edits.insert(edits.begin(), {0, "", size});
  }
  table_output_ = format_.open_output(table_.anomalies, output_);
  table_output_->write_top(margins, edits);
  rows_output_ = table_output_.get();
}

void TableWriter::finish() { table_output_->write_bottom(find_margins()); }

format::Margins TableWriter::find_margins() const {
  format::Margins margins = table_.layout.margins(tune(table_.request.budget).row_limit);
  for (const TextSource& source : table_.layout.sources) {
    table_.remarks.append_extents(source, margins.remarks);
  }
  margins.has_default_order = has_default_order(format_.head(), table_.key);
  return margins;
}

}  // namespace rowsort::table
