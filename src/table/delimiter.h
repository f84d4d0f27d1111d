#pragma once

#include <optional>

#include "table/header.h"
#include "table/hints.h"
#include "table/outline.h"

namespace rowsort::table {

// A table's first rows, read under one dialect.
struct Candidate {
  Outline outline;
  std::optional<Header> header;
};

// Tries each delimiter on at most `most_rows` rows, and returns the best.
Candidate choose_delimiter(const Extent& extent, const Hints& hints, std::size_t most_rows);

}  // namespace rowsort::table
