// The warnings that belong to no one type.
#pragma once

#include <string>

#include "keys/types.h"

namespace rowsort::keys {

// About a column's misfits, of which it must have one, with the option that would cure them.
std::string misfit_warning(const Type& type, const TypedColumn& column);

// For a column that fell back to text: nothing if its order is plainly right for its value-like
// cells, and otherwise two of them and a cure. It needs a profile if fallback_needs_profile().
std::string fallback_warning(const TypedColumn& column);

}  // namespace rowsort::keys
