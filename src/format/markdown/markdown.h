// Markdown: each table that has the keys is sorted alone, and all else stays.
#pragma once

#include <string>
#include <vector>

#include "base/fields.h"

namespace rowsort::format {

struct MarkdownFacts {
  std::vector<std::string> context;  // of the rows, as MarkdownBlocks gives it; the rule is last

  bool operator==(const MarkdownFacts&) const = default;
  ROWSORT_FIELDS(context)
};

}  // namespace rowsort::format
