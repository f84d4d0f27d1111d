// Joins what the user asked for with what the first rows show.
#pragma once

#include "plan/layout.h"
#include "plan/request.h"

namespace rowsort::plan {

// The request's hints, with what its keys say about the header. They refer to `request`.
format::Hints hints_for(const Request& request);

// What the request alone says of how these keys are encoded.
keys::KeyPlan plan_keys(const Request& request, std::vector<keys::ColumnKey> columns);

// Whether the keys start with the format's own, and order the rows as those do.
bool has_default_order(const format::Head& head, const keys::KeyPlan& plan);

// Resolves the keys against the layout's format. Their types are left for a sample to guess.
scan::Plan make_plan(const Request& request, const Layout& layout);

}  // namespace rowsort::plan
