// The public functions, with a say in the tuning for tests.
#pragma once

#include "base/tuning.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

Report sort(const std::vector<Source>& sources, const Target& target, const Options& options,
            const AdjustTuning& adjust);
Report check(const std::vector<Source>& sources, const Options& options,
             const AdjustTuning& adjust);
Report explain(const std::vector<Source>& sources, const Options& options,
               const AdjustTuning& adjust);

// For completions: the header's names, or the paths of JSON Lines, from the start of the source.
// The keys in `options` are ignored.
std::vector<std::string> column_names(const Source& source, const Options& options);

}  // namespace rowsort::api
