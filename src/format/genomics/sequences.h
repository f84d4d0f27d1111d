// The sequences that end GFF files, as one ##FASTA section.
#pragma once

#include <span>
#include <vector>

#include "format/text/window.h"

namespace rowsort::format::genomics {

// The parts of `footers` to write: one opening line, and each sequence once. Throws if two that
// differ have one name.
std::vector<Extent> unite_sequences(std::span<const Extent> footers, std::uint64_t row_limit);

}  // namespace rowsort::format::genomics
