// From what the whole table showed to the warnings and the report.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/evidence.h"
#include "engine/layout.h"
#include "engine/plan.h"
#include "engine/request.h"
#include "keys/inference.h"
#include "rowsort/report.h"

namespace rowsort::engine {

// The warning, if there is one, about an input's footer.
std::optional<std::string> doubt_footer(const io::Input& input, const table::Footer& footer);

// Adds the rows' counts, keys and warnings to the report. Throws if a key is undecidable.
void report_rows(const Plan& plan, const Evidence& evidence, const std::string& file,
                 const keys::Locate& locate, Report& report);

// The report of a layout that has rows, with its warnings.
Report report_layout(const Request& request, const Plan& plan, const Layout& layout);

// Under --strict, throws the first warning.
void enforce_strict(const Request& request, const Report& report);

}  // namespace rowsort::engine
