// Sorts the rows of a table by named, typed keys, and changes no byte of any row.
//
// These functions never print, exit or install a signal handler, and any number may run at once.
// They throw rowsort::Error, and pass on what a callback throws. Several sources are one table.
#pragma once

#include <string_view>
#include <vector>

#include "rowsort/error.h"    // IWYU pragma: export
#include "rowsort/options.h"  // IWYU pragma: export
#include "rowsort/report.h"   // IWYU pragma: export
#include "rowsort/streams.h"  // IWYU pragma: export

namespace rowsort {

ROWSORT_API Report sort(const std::vector<Source>& sources, const Target& target,
                        const Options& options = {});

// Finds whether the rows are in order. If they are not, Report::disorder names the first.
ROWSORT_API Report check(const std::vector<Source>& sources, const Options& options = {});

// Reads the whole table and reports what a sort would find.
ROWSORT_API Report explain(const std::vector<Source>& sources, const Options& options = {});

ROWSORT_API std::string_view version();

}  // namespace rowsort
