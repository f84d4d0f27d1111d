#include "format/format.h"

#include "format/appender.h"
#include "format/text/lines.h"

namespace rowsort::format {

std::unique_ptr<CellAppender> Format::appender(std::span<const std::string> names) const {
  return std::make_unique<TabAppender>(head(), names);
}

void Format::write_bottom(const Margins& margins, io::Output& output) const {
  for (const Extent& footer : margins.footers) copy_rows(footer, head(), output);
}

void copy_rows(const Extent& rows, const Head& head, io::Output& output) {
  end_row(copy_bytes(rows, output), head, output);
}

void end_row(std::optional<char> last, const Head& head, io::Output& output) {
  if (last && !ends_row(head.dialect.row_ends, *last)) output.write(head.line_end);
}

}  // namespace rowsort::format
