#include "table/text_writer.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "format/text/lines.h"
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

  std::vector<format::Extent> rows;
  rows.reserve(sources.size());
  for (const TextSource& source : sources) rows.push_back({source.input, source.begin, source.end});
  own_ = format_.row_output(rows, table_.anomalies, output_);
  if (own_) {
    rows_output_ = own_.get();
  } else {
    write_tops();
  }
}

void TableWriter::finish() {
  if (own_) return own_->commit();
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

void TableWriter::write_tops() {
  const format::Margins margins = find_margins();
  remarks_ = margins.remarks.size();
  edits_ = format_.edit_top(margins);
  std::vector<format::Edit> edits = edits_;
  if (appender_ != nullptr) {
    const std::vector<format::Edit> headings = appender_->headings(*margins.tops[0].input);
    edits.insert(edits.begin(), headings.begin(), headings.end());
    std::ranges::stable_sort(edits, {}, &format::Edit::offset);
  }
  write_first_top(margins.tops[0], edits);
  if (!format_.head().keeps_later_tops) return;
  for (const format::Extent& top : std::span(margins.tops).subspan(1)) {
    format::copy_rows(top, format_.head(), output_);
  }
}

format::Margins TableWriter::find_margins() const {
  format::Margins margins = table_.layout.margins(tune(table_.request.budget).row_limit);
  for (const TextSource& source : table_.layout.sources) {
    table_.remarks.append_extents(source, margins.remarks);
  }
  margins.has_default_order = has_default_order(format_.head(), table_.key);
  return margins;
}

void TableWriter::write_first_top(format::Extent top, std::span<const format::Edit> edits) {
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

}  // namespace rowsort::table
