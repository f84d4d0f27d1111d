// Text that is no table, though some of its lines could pass for one. Moving them would break it.
#pragma once

#include "format/text/window.h"

namespace rowsort::format {

// Each throws if the input is such a document.
void refuse_markup(const Extent& input);  // XML, HTML or TOML
void refuse_yaml(const Extent& input);

}  // namespace rowsort::format
