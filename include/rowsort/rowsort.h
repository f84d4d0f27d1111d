// Sorts the rows of a table by named, typed keys, and changes no byte of any row.
//
// These functions never print, exit or install a signal handler, and any number may run at once.
// They throw rowsort::Error, and pass on what a callback throws.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "rowsort/error.h"    // IWYU pragma: export
#include "rowsort/options.h"  // IWYU pragma: export
#include "rowsort/report.h"   // IWYU pragma: export
#include "rowsort/streams.h"  // IWYU pragma: export

namespace rowsort {

// Several sources are one table, here and in the next two.
ROWSORT_API Report sort(const std::vector<Source>& sources, const Target& target,
                        const Options& options = {});

// Finds whether the rows are in order. If they are not, Report::disorder names the first.
ROWSORT_API Report check(const std::vector<Source>& sources, const Options& options = {});

// Reads the whole table and reports what a sort would find.
ROWSORT_API Report explain(const std::vector<Source>& sources, const Options& options = {});

// These three take each source, and each file of a folder, as a table of its own. They pass each
// outcome to `take` as it comes, on the calling thread, and go on after a failure. They throw only
// for what is wrong for all, before any file is read, and when they are cancelled.
using TakeOutcome = std::function<void(Outcome)>;

// Replaces each file, all or nothing, unless sorting would change nothing but add a last line end.
ROWSORT_API void sort_each(const std::vector<Source>& files, const TakeOutcome& take,
                           const Options& options = {});
ROWSORT_API void check_each(const std::vector<Source>& sources, const TakeOutcome& take,
                            const Options& options = {});
ROWSORT_API void explain_each(const std::vector<Source>& sources, const TakeOutcome& take,
                              const Options& options = {});

ROWSORT_API std::string_view version();

}  // namespace rowsort
