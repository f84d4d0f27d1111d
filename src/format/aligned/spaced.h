// Tables whose cells are padded with blanks, as docker, kubectl and column -t print them.
#pragma once

#include <optional>

#include "format/aligned/line_sample.h"
#include "format/candidate.h"

namespace rowsort::format {

struct SpacedTable {
  AlignedTable table;
  Evidence evidence{};
  std::string_view header_sign{};
};

// Unless the hints insist, it finds only a table whose cells keep to its columns. With no header,
// a key must need them.
std::optional<SpacedTable> find_spaced_table(LineSample& lines);

}  // namespace rowsort::format
