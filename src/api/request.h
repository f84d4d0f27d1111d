#pragma once

#include "engine/request.h"
#include "rowsort/options.h"

namespace rowsort::api {

// Throws for a wrong value, and for options that cannot work together.
engine::Request make_request(const Options& options);

}  // namespace rowsort::api
