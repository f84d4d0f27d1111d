// Checks the options, and spells out their defaults.
#pragma once

#include "plan/request.h"
#include "rowsort/options.h"

namespace rowsort::api {

// Throws for a wrong value, and for options that cannot work together.
plan::Request make_request(const Options& options, const AdjustTuning& adjust = nullptr);

// Whether an input with the shape of a job is to run as one, though --job is not given.
bool may_find_job(const Options& options);

}  // namespace rowsort::api
