// The public functions that take each file alone, with a say in the tuning for tests.
#pragma once

#include <vector>

#include "api/parquet.h"
#include "base/tuning.h"
#include "rowsort/rowsort.h"

namespace rowsort::api {

// A sort is in place.
void run_each(Mode mode, const std::vector<Source>& sources, const TakeOutcome& take,
              const Options& options, const AdjustTuning& adjust,
              const RunParquet& parquet = nullptr);

}  // namespace rowsort::api
