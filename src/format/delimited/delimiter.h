// Chooses a table's delimiter, and how its cells are quoted.
#pragma once

#include <optional>

#include "format/delimited/header.h"
#include "format/hints.h"
#include "format/text/outline.h"

namespace rowsort::format {

// A table's first rows, read under one dialect.
struct Candidate {
  Outline outline;
  std::optional<Header> header;
};

// Tries each dialect on at most `max_rows` rows, and returns the best.
Candidate choose_dialect(const Extent& extent, const Hints& hints, std::size_t max_rows);

// For Head::quoting.
std::string needed_quoting(const Extent& extent, const Dialect& dialect);

// For an input after the first: the same delimiter, with its own quoting.
Dialect choose_later_dialect(const Extent& extent, const Hints& hints, const Dialect& first);

// Whether `\"` further down may yet turn out to be an escaped quote.
bool may_have_spark_escapes(const Dialect& dialect, const Hints& hints);

}  // namespace rowsort::format
