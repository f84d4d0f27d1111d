#pragma once

#include "engine/layout.h"
#include "engine/plan.h"
#include "engine/request.h"
#include "table/hints.h"

namespace rowsort::engine {

// The request's hints, with what its keys say about the header. They refer to `request`.
table::Hints hints_for(const Request& request);

// Resolves the keys against a layout that has rows. The readings are left for a sample to guess.
Plan make_plan(const Request& request, const Layout& layout);

}  // namespace rowsort::engine
