// The lines above and below the records of a genomics file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "format/genomics/standards.h"
#include "format/head.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format::genomics {

struct Top {
  // Of it, only the dialect, the widest row, the rows on top and the header are filled in.
  Head head;
  bool has_signature = false;
  std::string contigs;  // as the argument of the type chrom
  // Of the first few rows below it that are no remarks.
  std::size_t rows = 0;
  std::size_t records = 0;
  std::size_t first_width = 0;
};

Top read_top(const Standard& standard, const Extent& input, const Hints& hints);

// Adds a name, unless it is empty, to the argument of the type chrom.
void add_contig(std::string_view name, const io::Input& input, std::uint64_t row_limit,
                std::string& list);

inline std::string chromosome_type(const std::string& contigs) {
  return contigs.empty() ? "chrom" : "chrom(" + contigs + ")";
}

// Those at the end of a GFF file. Lines may have any length.
Footer find_sequences(const Extent& rows, RowEnds row_ends);

// The parts of `footers` that make one ##FASTA section: one opening line, and each sequence once.
// Throws if two that differ have one name.
std::vector<Extent> unite_sequences(std::span<const Extent> footers, std::uint64_t row_limit);

}  // namespace rowsort::format::genomics
