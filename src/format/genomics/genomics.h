// VCF, SAM, GFF and BED: cells between tabs, with no quotes, below lines that describe the file.
#pragma once

#include <string>
#include <vector>

#include "base/fields.h"

namespace rowsort::format {

struct GenomicsFacts {
  std::size_t min_cells = 0;         // of a record. VCF has one for each sample.
  std::vector<std::string> renamed;  // the IDs that two inputs gave to different programs

  bool operator==(const GenomicsFacts&) const = default;
  ROWSORT_FIELDS(min_cells, renamed)
};

}  // namespace rowsort::format
