#include "table/text_source.h"

#include <algorithm>
#include <utility>

#include "format/text/window.h"
#include "table/text_reader.h"

namespace rowsort::table {

TextSource::TextSource(const format::Extent& rows, std::shared_ptr<const format::Format> its_format,
                       std::uint64_t its_first_offset)
    : input(rows.input), format(std::move(its_format)), end(rows.end) {
  begin = rows.begin;
  stop = rows.end;
  first_offset = its_first_offset;
}

std::unique_ptr<TextSource> TextSource::holding(Bytes rows) const {
  std::shared_ptr<const io::Input> held =
      io::held_input("sample", std::move(rows), input->encoding());
  auto source = std::make_unique<TextSource>(format::Extent{held.get(), 0, held->size()}, format);
  source->zone = zone;
  source->held_ = std::move(held);
  return source;
}

pipeline::RowTraits TextSource::traits() const {
  return {.mean_bytes = format->head().mean_row_bytes,
          .nest = format->nests(),
          .reread = !format->nests() && !is_among_rewritten};
}

pipeline::RowReader& TextSource::reader(pipeline::ReaderCache& cache) const {
  auto& reader = cache.get<TextReader>();
  reader.turn_to(*this);
  return reader;
}

std::unique_ptr<pipeline::RowSource> TextSource::sample(std::span<const std::uint64_t> starts,
                                                        std::uint64_t length) const {
  const format::Head& head = format->head();
  format::Window window;
  format::RowBatch batch;
  Bytes rows;
  rows.reserve(starts.size() * length);
  for (const std::uint64_t start : starts) {
    window.load({input, start, end}, length, head.line_end, head.dialect.row_ends);
    const std::string_view text = window.text();
    const std::uint32_t first = start == begin ? 0 : format->guess_row_start(text, batch);
    std::uint32_t last = first;
    format::try_rows([&] {
      do {
        format->split(window, {text, last, UINT32_MAX, UINT32_MAX}, batch);
        last = batch.end();
      } while (batch.size() > 0 && last < text.size());
    });
    rows.append(text.substr(first, last - first));
  }
  return holding(std::move(rows));
}

void TextSource::copy(std::uint64_t from, std::uint64_t to, Bytes& into) const {
  const std::uint64_t size = std::min(to, end) - from;
  input->read_at(from, {into.room(to - from), size});
  into.end_at(into.end() + size);
  if (to > end) into.append(format->head().line_end);  // which the last row has gained
}

void TextSource::gather(std::span<const io::Range> rows, Bytes& into) const {
  while (!rows.empty()) {
    std::size_t count = 0;
    std::uint64_t bytes = 0;
    for (; count < rows.size() && rows[count].offset + rows[count].size <= end; ++count) {
      bytes += rows[count].size;
    }
    input->gather(rows.first(count), into.room(bytes));
    into.end_at(into.end() + bytes);
    if (count == rows.size()) return;
    RowSource::gather(rows.subspan(count, 1), into);  // it has gained a line end
    rows = rows.subspan(count + 1);
  }
}

std::uint64_t TextSource::line_at(std::uint64_t position) const {
  return format::line_at(*input, position, format->head().dialect.row_ends);
}

std::string TextSource::locate(std::uint64_t position) const {
  return format::locate(*input, position, format->head().dialect.row_ends);
}

}  // namespace rowsort::table
