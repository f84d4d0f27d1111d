// A change to the rows on top of a table.
#pragma once

#include <cstdint>
#include <string>

#include "base/fields.h"

namespace rowsort::format {

// Text to write before the byte at `offset`, in place of `erased` bytes.
struct Edit {
  std::uint64_t offset = 0;
  std::string text;
  std::uint64_t erased = 0;

  bool operator==(const Edit&) const = default;
  ROWSORT_FIELDS(offset, text, erased)
};

}  // namespace rowsort::format
