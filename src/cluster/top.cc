#include "cluster/top.h"

#include "format/text/lines.h"
#include "format/text/row_cursor.h"

namespace rowsort::cluster {
namespace {

// In most formats the whole top is the header, as a VCF's is.
format::Extent header_in(const format::Extent& top, const format::Head& head) {
  const bool is_table = head.format == "table";
  if (head.keeps_later_tops || (is_table && !head.header)) return {top.input, top.begin, top.begin};
  if (!is_table && head.format != "markdown") return top;
  format::Extent header{top.input, head.header->begin, top.end};
  if (format::RowCursor row(head.dialect, header, kMaxRowBytes); is_table && row.next()) {
    header.end = row.end();
  }
  return header;
}

}  // namespace

PartTops divide_top(std::string_view top, const format::Head& head) {
  const auto input = io::viewed_input("", top, {});
  const format::Extent rows = format::after_bom(*input);
  const format::Extent header = header_in(rows, head);
  const std::string mark(top.substr(0, rows.begin));
  return {std::string(top.substr(0, header.begin > rows.begin ? header.begin : 0)),
          mark + std::string(top.substr(header.begin)),
          mark + std::string(top.substr(header.begin, header.size()))};
}

}  // namespace rowsort::cluster
