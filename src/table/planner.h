// Joins what the user asked for with what the first rows show.
#pragma once

#include <cstdint>

#include "pipeline/request.h"
#include "table/layout.h"

namespace rowsort::table {

// The request's hints, with what its keys say about the header. They refer to `request`.
format::Hints hints_for(const pipeline::Request& request);

// Resolves the keys against the layout's format. Their types are left for a sample to guess.
keys::KeyPlan resolve_keys(const pipeline::Request& request, const Layout& layout);
// After that, and once the layout is united: sets the plan's window, if there is one.
void plan_window(const format::Hints& hints, const Layout& layout, keys::KeyPlan& plan);
// Whether the keys start with the format's own, and order the rows as those do.
bool has_default_order(const format::Head& head, const keys::KeyPlan& plan);

// For work on this many bytes of rows.
Tuning tuning_for(Budget budget, const format::Head& head, const keys::KeyPlan& plan,
                  std::uint64_t bytes, std::size_t inputs = SIZE_MAX);
// The layout's rows under those keys and that tuning. It points into `layout`.
pipeline::RowSet plan_rows(const pipeline::Request& request, const Layout& layout, Budget budget,
                           std::uint64_t bytes);

// The request's, with marks if the writer must know where each row is from.
ops::Selection selection_for(const pipeline::Request& request, const Layout& layout);

// What tells apart the rows of a tie under --unique and --count. Null if the user gave keys.
format::RowContent content_to_compare(const pipeline::Request& request, const Layout& layout);

}  // namespace rowsort::table
