// The public functions that take each file alone, with a say in the tuning for tests.
#pragma once

#include <vector>

#include "base/tuning.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

enum class EachMode { kSortInPlace, kCheck, kExplain };

void run_each(EachMode mode, const std::vector<Source>& sources, const TakeOutcome& take,
              const Options& options, const AdjustTuning& adjust);

}  // namespace rowsort::api
