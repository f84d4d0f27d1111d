#include "format/format.h"

#include <memory>

#include "base/fail.h"
#include "base/text.h"
#include "format/appender.h"
#include "format/text/footer.h"
#include "format/text/lines.h"

namespace rowsort::format {

Footer Format::find_footer(const Extent& rows, const Hints& hints) const {
  return format::find_footer(rows, {head().dialect, 0, footer_rows(hints), hints.row_limit});
}

std::unique_ptr<CellAppender> Format::appender(std::span<const std::string> names) const {
  return std::make_unique<LineAppender>(head(), names, '\t');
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

LineAppender::LineAppender(const Head& head, std::span<const std::string> names, char separator,
                           EndOfLine end_of_line)
    : LineAppender(names.size(), {&separator, 1}, {separator}, std::move(end_of_line)) {
  std::string heading;
  for (const std::string& name : names) {
    if (const auto at = name.find_first_of(std::string("\t\r\n") + separator);
        head.header && at != std::string::npos) {
      refuse_name(name, name[at]);
    }
    heading += separator + name;
  }
  extend_header(head, std::move(heading));
}

LineAppender::LineAppender(std::size_t columns, std::string_view lead, std::string joint,
                           EndOfLine end_of_line)
    : CellAppender(columns, std::move(joint)), end_of_line_(std::move(end_of_line)) {
  lead_.append(lead);
}

void LineAppender::append(const NumberedRows& rows, io::Output& out) {
  write(rows, out, [&](std::string_view row, std::uint32_t /*begin*/) {
    return Place{end_of_line_ ? end_of_line_(row) : without_line_end(row).size(), lead_.view()};
  });
}

void refuse_name(std::string_view name, char character) {
  fail(kUsage, "a new column cannot be called {}: this table cannot quote {}. Give another name.",
       in_quotes(name), in_quotes({&character, 1}));
}

}  // namespace rowsort::format
