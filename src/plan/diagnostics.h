// From what the whole table showed to the warnings and the report.
#pragma once

#include "plan/layout.h"
#include "plan/request.h"
#include "plan/type_resolver.h"
#include "rowsort/report.h"

namespace rowsort::plan {

// Leaves out the rows written. Throws if a key is undecidable, and as enforce_strict() does.
Report diagnose(const Request& request, const Layout& layout, const keys::KeyPlan& plan,
                const TypeResolver& types, const format::Locate& locate);

// Under --strict, throws the first warning.
void enforce_strict(const Request& request, const Report& report);

// Adds a warning if plan.keys[index], which the user gave, has no cell that could order the rows.
void warn_if_all_missing(std::string_view table, const keys::KeyPlan& plan, std::size_t index,
                         const keys::ColumnStats& stats, Report& report);

}  // namespace rowsort::plan
