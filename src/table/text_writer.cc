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
  pipeline::refuse_taken_names(selection, layout.first_name, head.names);
  for (const auto& [option, name] : selection.added_columns()) {
    auto stored = io::as_in_input(name, encoding);
    if (!stored) {
      fail(kUsage, "{}: {} cannot be written in {}. Give --{} another name.", layout.first_name,
           in_quotes(name), encoding.name, option);
    }
    names.push_back(std::move(*stored));
  }
  return names.empty() ? nullptr : layout.format->appender(names);
}

std::vector<Origin> find_origins(const ops::Selection& selection, const Layout& layout) {
  if (!selection.with_filename && !selection.marks_sources) return {};
  std::vector<Origin> origins(layout.sources.back().index + 1);
  for (const TextSource& source : layout.sources) {
    Origin& origin = origins[source.index];
    origin.line_end = source.format->head().line_end.ends_with('\r')
                          ? '\r'
                          : format::terminator(source.format->head().dialect.row_ends);
    if (layout.format->head().has_banners)
      origin.banner = {source.input, source.top_begin, source.begin};
    if (!selection.with_filename) continue;
    const std::string name = source.name() == "standard input" ? "(standard input)" : source.name();
    const auto stored = io::as_in_input(name + ':', layout.encoding);
    if (!stored) {
      fail(kUsage, "{}: this name cannot be written in {}. Leave out --with-filename.", name,
           layout.encoding.name);
    }
    origin.prefix = *stored;
  }
  return origins;
}

RowWriter::RowWriter(const ops::Selection& selection, const Layout& layout,
                     std::vector<Origin> origins, io::Output& output)
    : appender_(make_appender(selection, layout)),
      origins_(std::move(origins)),
      rows_output_(&output),
      has_marks_(selection.marks_sources),
      numbers_per_row_(selection.numbers_per_row()) {
  if (!selection.with_filename) return;
  rows_output_ = &named_.emplace(output);
  turn_to(origins_.size() - 1);  // the only one, unless rows have marks
}

void RowWriter::turn_to(std::size_t index) {
  if (named_) named_->turn_to(origins_[index].prefix, origins_[index].line_end);
}

void RowWriter::commit_marked(const sorting::SortedRows& rows) {
  const std::uint64_t* numbers = rows.numbers;
  for (std::string_view rest = rows.bytes; !rest.empty();) {
    const auto mark = load<ops::SourceMark>(rest.data());
    const std::string_view row = rest.substr(sizeof mark, mark.size);
    rest.remove_prefix(sizeof mark + row.size());
    turn_to(mark.source);
    if (format::Extent& banner = origins_[mark.source].banner; banner.size() > 0) {
      format::copy_bytes(std::exchange(banner, {}), *rows_output_);
    }
    if (!appender_) {
      rows_output_->write(row);
      continue;
    }
    appender_->append({row.data(), 0, {&mark.size, 1}, numbers}, *rows_output_);
    numbers += numbers_per_row_;
  }
}

void RowWriter::commit(const sorting::SortedRows& rows) {
  if (has_marks_) return commit_marked(rows);
  if (!appender_) return rows_output_->write(rows.bytes);
  const auto begin = static_cast<std::uint32_t>(rows.bytes.data() - rows.origin);
  appender_->append({rows.origin, begin, {rows.ends, rows.size}, rows.numbers}, *rows_output_);
}

TableWriter::TableWriter(const Contents& table, io::Output& output)
    : RowWriter(selection_for(table.request, table.layout), table.layout,
                find_origins(selection_for(table.request, table.layout), table.layout), output),
      table_(table),
      file_(output),
      output_(*rows_output_) {
  for (Origin& origin : origins_) {
    format::Extent& banner = origin.banner;
    if (banner.size() == 0 || banner.input->is_whole()) continue;
    Bytes text(banner.size());
    banner.input->read_at(banner.begin, text);
    banner = {held_banners_.emplace_back(io::held_input("", std::move(text), {})).get(), 0,
              banner.size()};
  }
}

void TableWriter::start(std::optional<std::uint64_t> bytes) {
  const std::vector<TextSource>& sources = table_.layout.sources;
  if (bytes && format_.head().part_begin == 0) output_.expect(sources.front().begin + *bytes);

  format::Margins margins = find_margins();
  if (format_.head().has_banners) {
    for (format::Extent& banner : margins.tops) banner.end = banner.begin;
  }
  const format::Extent& top = margins.tops[0];
  std::vector<format::Edit> edits;
  if (appender_ != nullptr) edits = appender_->headings(*top.input);
  if (!table_.request.job.empty()) {
    // The header is the translation's own.
    const std::size_t size = format::read_some(*top.input, 0, 64 * kKiB).find('\n') + 1;
    edits.insert(edits.begin(), {0, "", size});
  }
  table_output_ = format_.open_output(table_.anomalies, output_);
  turn_to(sources.front().index);
  table_output_->write_top(margins, edits);
  rows_output_ = table_output_.get();
  if (margins.footers.empty()) return;
  closing_ = {.footers = {format_.closing_in(margins.footers[0])},
              .footer_heads = {margins.footer_heads[0]}};
}

void TableWriter::finish() { table_output_->write_bottom(find_margins()); }

void TableWriter::close_rows() {
  if (!closing_.footers.empty()) table_output_->write_bottom(closing_);
}

void TableWriter::write_rest() {
  format::Margins margins = find_margins();
  for (format::Extent& footer : margins.footers) footer.begin = format_.closing_in(footer).end;
  table_output_->write_bottom(margins);
}

format::Margins TableWriter::find_margins() {
  format::Margins margins = table_.layout.margins(tune(table_.request.budget).row_limit);
  for (const TextSource& source : table_.layout.sources) {
    table_.remarks.append_extents(source, margins.remarks);
  }
  margins.has_default_order = has_default_order(format_.head(), table_.key);
  if (!named_) return margins;
  // They come in the order of the sources.
  margins.on_copy = [this, next = table_.layout.sources.begin()](const io::Input& input) mutable {
    while (next->input != &input) ++next;
    turn_to(next->index);
  };
  return margins;
}

}  // namespace rowsort::table
