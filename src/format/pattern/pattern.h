// --pattern: a line that matches starts a row, whose columns are the groups.
#pragma once

#include <cstdint>
#include <string>

#include "base/fields.h"

namespace rowsort::format {

struct PatternFacts {
  std::string pattern;
  std::uint64_t memory = 0;  // for each thread's regex

  bool operator==(const PatternFacts&) const = default;
  ROWSORT_FIELDS(pattern, memory)
};

}  // namespace rowsort::format
