#include "engine/frame.h"

#include "base/text.h"
#include "table/lines.h"

namespace rowsort::engine {
namespace {

constexpr std::uint64_t kBlock = 64 * kKiB;

}  // namespace

void copy_rows(const table::Extent& rows, std::string_view line_end, io::Output& output) {
  std::string block;
  for (std::uint64_t at = rows.begin; at < rows.end; at += kBlock) {
    block = table::read_some(*rows.input, at, std::min(kBlock, rows.end - at));
    output.write(block);
  }
  if (!block.empty() && !is_line_end(block.back())) output.write(line_end);
}

void write_top(const Layout& layout, bool hides_first_line, io::Output& output) {
  const table::Extent& data = layout.stretches.front().data;
  std::uint64_t begin = table::bom_size(*data.input);
  output.write(table::read_some(*data.input, 0, begin));
  if (hides_first_line) begin = table::read_some(*data.input, 0, kBlock).find('\n') + 1;
  copy_rows({data.input, begin, data.begin}, layout.head.line_end, output);
}

void write_footers(const Layout& layout, io::Output& output) {
  for (const Stretch& stretch : layout.stretches) {
    const table::Extent& data = stretch.data;
    copy_rows({data.input, data.end, data.input->size()}, layout.head.line_end, output);
  }
}

void RowCounter::write(std::string_view bytes) {
  next_.write(bytes);
  table::ScanRange range{bytes, 0, UINT32_MAX, UINT32_MAX};
  do {
    table::scan(dialect_, range, batch_);
    rows_ += batch_.size();
    range.begin = batch_.end();
  } while (batch_.size() > 0);
}

}  // namespace rowsort::engine
