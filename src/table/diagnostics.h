// From what the whole table showed to the warnings and the report.
#pragma once

#include "pipeline/request.h"
#include "pipeline/type_resolver.h"
#include "rowsort/report.h"
#include "table/layout.h"

namespace rowsort::table {

// Throws if an input lacks a column that the user has named.
void require_keys(const pipeline::Request& request, const Layout& layout,
                  const keys::KeyPlan& plan);

// Leaves out the rows written. Throws if a key is undecidable, and as enforce_strict() does.
Report diagnose(const pipeline::Request& request, const Layout& layout, const keys::KeyPlan& plan,
                const pipeline::TypeResolver& types, const format::Locate& locate);

}  // namespace rowsort::table
