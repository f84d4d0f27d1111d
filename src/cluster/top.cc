#include "cluster/top.h"

#include "format/text/window.h"

namespace rowsort::cluster {

PartTops divide_top(std::string_view top, const format::Format* format) {
  const auto input = io::viewed_input("", top, {});
  const format::Extent rows = format::after_bom(*input);
  const format::Extent header = format != nullptr ? format->header_in(rows) : rows;
  const std::string mark(top.substr(0, rows.begin));
  return {std::string(top.substr(0, header.begin > rows.begin ? header.begin : 0)),
          mark + std::string(top.substr(header.begin)),
          mark + std::string(top.substr(header.begin, header.size()))};
}

}  // namespace rowsort::cluster
