// Shares out the rows that stay on top, so that each part can be read alone.
#pragma once

#include <string>
#include <string_view>

#include "format/format.h"

namespace rowsort::cluster {

// Each is the start of a file, with the table's byte order mark, or is empty.
struct PartTops {
  std::string title;  // the rows above the header, which a reader would take for it
  std::string first;  // the header, and the rows below it, which must be read only once
  std::string later;  // the header
};

// `top` is all that the command writes above the sorted rows. With no rows, there is no format.
PartTops divide_top(std::string_view top, const format::Format* format);

}  // namespace rowsort::cluster
