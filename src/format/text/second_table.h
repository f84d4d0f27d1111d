// Command output may hold several tables, whose rows must not be mixed.
#pragma once

#include <string>

#include "format/head.h"
#include "format/hints.h"
#include "format/text/window.h"

namespace rowsort::format {

// Throws BadRow.
[[noreturn]] void refuse_second_table(const std::string& place);

// Does so if, in the first rows, a blank line is followed by another header that starts with the
// same name, as in the output of kubectl get all.
void look_for_second_table(const Extent& input, const Hints& hints, const Head& head);

}  // namespace rowsort::format
