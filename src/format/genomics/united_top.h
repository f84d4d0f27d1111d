// One header for several inputs, and for the header lines that stood among their records.
#pragma once

#include <memory>
#include <optional>

#include "format/format.h"

namespace rowsort::format::genomics {

// See Format::unite().
std::optional<Head> unite_tops(const Head& head, const Margins& margins);

// See Format::open_output().
std::unique_ptr<TableOutput> open_united_output(const Head& head, io::Output& output);

}  // namespace rowsort::format::genomics
