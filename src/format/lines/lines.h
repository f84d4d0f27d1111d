// One cell a line, with no header or quote. As a list, it is the reading that needs no evidence.
#pragma once

#include <cstddef>

#include "base/fields.h"

namespace rowsort::format {

struct ListFacts {
  bool has_colours = false;       // which are no part of a cell
  std::size_t leading_words = 0;  // that make one value

  bool operator==(const ListFacts&) const = default;
  ROWSORT_FIELDS(has_colours, leading_words)
};

}  // namespace rowsort::format
